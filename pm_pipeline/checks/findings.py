"""Saying what is wrong with a match."""

import polars as pl

from pm_pipeline.feeds.schema import FINDINGS, REPAIRED


def findings(
    rows: pl.DataFrame, matches: pl.DataFrame, outcome: str, reason: pl.Expr, part: str = "source"
) -> pl.DataFrame:
    """Of the matches in `rows` for which `reason` is not NULL: every repair, or else one reason each.

    The file at fault is the one that has the match's `part`.
    """
    if rows.is_empty():
        return FINDINGS.from_rows()
    found = rows.select("match_id", reason=reason).drop_nulls("reason").sort(pl.all())
    found = found.unique(None if outcome == REPAIRED else "match_id", keep="first", maintain_order=True)
    files = matches.select("match_id", source_file=pl.coalesce(f"{part}_file", "source_file"))
    return FINDINGS.conform(
        found.join(files, on="match_id", maintain_order="left").with_columns(outcome=pl.lit(outcome))
    )


def when(condition: pl.Expr, reason: str, *values: str | pl.Expr) -> pl.Expr:
    """The reason, with `values` in its braces, or NULL."""
    return pl.when(condition).then(pl.format(reason, *values) if values else pl.lit(reason))
