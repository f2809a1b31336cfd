"""Frames in DuckDB files."""

import polars as pl

from pm_pipeline.parallel import in_threads
from pm_pipeline.store.database import glance, read_tables, write_tables
from pm_pipeline.table import INT, Table

NUMBERS = Table("numbers", "One row per number", {"number": (INT, "The number")})


def written(folder, *spans):
    paths = [folder / f"{index}.duckdb" for index in range(len(spans))]
    for path, span in zip(paths, spans, strict=True):
        write_tables([NUMBERS], {"numbers": pl.DataFrame({"number": span})}, path)
    return paths


def test_long_tables_come_back_in_the_order_in_which_they_were_written(tmp_path):
    paths = written(tmp_path, range(1_000_000), range(1_000_000, 2_000_000))
    assert read_tables(paths, [NUMBERS])["numbers"]["number"].to_list() == list(range(2_000_000))


def test_threads_can_read_the_same_files_at_once(tmp_path):
    paths = written(tmp_path, range(50), range(50, 100))
    sums = in_threads(lambda _: read_tables(paths, [NUMBERS])["numbers"]["number"].sum(), range(200))
    assert set(sums) == {4950}


def test_a_glance_gives_each_files_own_length_and_first_rows(tmp_path):
    found = glance(written(tmp_path, range(5), range(0), range(7, 8)), NUMBERS, rows=2)
    assert [(count, head["number"].to_list()) for count, head in found] == [(5, [0, 1]), (0, []), (1, [7])]
