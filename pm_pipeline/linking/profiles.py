"""What sources say of players apart from their matches, given to the players that they are linked to."""

import polars as pl

from pm_pipeline.checks.dates import OLDEST, YOUNGEST
from pm_pipeline.feeds.positions import LINE_OF, ROLE_OF
from pm_pipeline.feeds.schema import PEOPLE
from pm_pipeline.linking.clusters import same_as
from pm_pipeline.stints.corpus import Corpus


def with_profiles(corpus: Corpus, profiles: pl.DataFrame) -> pl.DataFrame:
    """One row for each id in either. A birth date that their matches rule out is not taken."""
    age = pl.col("first").dt.year() - pl.col("birth_date").dt.year()
    believed = profiles.join(corpus.debuts, on="player_id", how="left", maintain_order="left").with_columns(
        pl.when(age.is_between(YOUNGEST, OLDEST).fill_null(True)).then("birth_date")
    )
    return first_known(PEOPLE.concat([corpus.people, believed.drop_nulls("name")]))


def first_known(rows: pl.DataFrame) -> pl.DataFrame:
    """For each player, each fact from the first row that has it."""
    return rows.group_by("player_id").agg(pl.all().drop_nulls().first()).sort("player_id")


def with_usual_roles(appearances: pl.DataFrame, profiles: pl.DataFrame) -> pl.DataFrame:
    """Where a match gives no role. A profile is of today, so it never overrules the line that was played."""
    usual = profiles.select(
        "player_id",
        usual_line=pl.col("position").replace_strict(LINE_OF, default=None),
        usual_role=pl.col("position").replace_strict(ROLE_OF, default=None),
    ).drop_nulls("usual_line")
    if usual.is_empty():
        return appearances
    line = pl.coalesce("position", "usual_line")
    return (
        appearances.join(usual, on="player_id", how="left", maintain_order="left")
        .with_columns(position=line, role=pl.coalesce("role", pl.when(line == pl.col("usual_line")).then("usual_role")))
        .select(appearances.columns)
    )


def link_transfers(
    transfers: pl.DataFrame, links: pl.DataFrame, squads: pl.DataFrame, clubs: set[str], players: set[str]
) -> pl.DataFrame:
    """Of the home's `players`. A club that has no match of its own is the one of its `clubs` with the same squad."""
    pairs = squads.select("team_id", "team_id_other").rows()
    alike = {a: b for pair in pairs for a, b in (pair, pair[::-1]) if b in clubs and a not in clubs}
    renamed = transfers.with_columns(
        pl.col("player_id").replace(same_as(links, "player")),
        pl.col("from_team_id", "to_team_id").replace(alike).replace(same_as(links, "club")),
    )
    return renamed.filter(pl.col("player_id").is_in(players)).unique().sort(pl.all())
