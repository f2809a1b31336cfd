-- One table from many league-seasons' files.
FROM read_duckdb($files, table_name = $name, hive_partitioning = false)
