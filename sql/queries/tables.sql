-- What the warehouse holds.
SELECT table_name AS name, estimated_size AS rows, comment AS description
FROM duckdb_tables()
WHERE database_name = current_database()
ORDER BY name
