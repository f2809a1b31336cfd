import polars as pl
import pytest

from pm_pipeline.table import INT, TEXT, Table, nulls

SCORERS = Table("scorers", "One row per scorer", {"name": (TEXT, "His name"), "goals": (INT, "His goals")})


def test_a_misspelt_column_raises():
    with pytest.raises(pl.exceptions.ColumnNotFoundError, match="goals"):
        SCORERS.conform(pl.DataFrame({"name": ["A"], "gaols": [1]}))
    with pytest.raises(pl.exceptions.ColumnNotFoundError, match="gaols"):
        SCORERS.from_rows([{"name": "A", "goals": 1}, {"name": "B", "gaols": 1}])


def test_a_column_is_null_only_where_the_code_says_so():
    assert SCORERS.conform(pl.DataFrame({"name": ["A"]}).with_columns(nulls("goals"))).rows() == [("A", None)]
