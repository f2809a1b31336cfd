"""Linking bookmakers' rows to matches. The files have no ids, and their own names for clubs."""

import polars as pl

from pm_pipeline.feeds.schema import SIDES
from pm_pipeline.linking.schema import ODDS, RESULTS
from pm_pipeline.names import fold
from pm_pipeline.similarity import club_likeness
from pm_pipeline.table import TEXT

DAYS_APART = 2
# A name stands for a club if their results keep agreeing, or agree now and then and the names are alike.
FEWEST_AGREEMENTS, AGREEMENT_ALONE, AGREEMENT_WITH_NAME, ALIKE = 6, 0.7, 0.5, 0.8
RUN = 3  # results in a row that two unrelated clubs hardly ever share
WORD_START = 3  # letters
RESULT = ["date", "side", "home_goals", "away_goals"]


def link_odds(matches: pl.DataFrame, odds_rows: pl.DataFrame) -> pl.DataFrame:
    """`ODDS`. A row is linked only if both clubs and the score agree, and the date nearly does."""
    fixture = ["division", "date", "home_team", "away_team", "home_goals", "away_goals"]
    candidates = fixtures = odds_rows.select(fixture).drop_nulls().unique().with_row_index("fixture")
    clubs, known_by = _clubs(fixtures, matches), ["date", "home_goals", "away_goals", "home_team_id", "away_team_id"]
    for side in SIDES:
        named = clubs.rename({"name": f"{side}_team", "team_id": f"{side}_team_id"})
        candidates = candidates.join(named, on=["division", f"{side}_team"])
    candidates = candidates.join(_on_nearby_days(matches.select("match_id", *known_by)), on=known_by)
    chances = [1 / pl.col(f"{outcome}_odds") for outcome in RESULTS]
    linked = (
        candidates.filter(pl.col("apart") == pl.col("apart").min().over("fixture"))
        .join(odds_rows, on=fixture)
        .sort("apart", "home_odds", "draw_odds", "away_odds")
        .unique(["match_id", "bookmaker"], keep="first")
        .with_columns(
            (chance / pl.sum_horizontal(chances)).alias(f"p_{outcome}")
            for outcome, chance in zip(RESULTS, chances, strict=True)
        )
    )
    return ODDS.conform(linked).sort("match_id", "bookmaker")


def _on_nearby_days(rows: pl.DataFrame) -> pl.DataFrame:
    return pl.concat(
        rows.with_columns(pl.col("date") + pl.duration(days=shift), apart=abs(shift))
        for shift in range(-DAYS_APART, DAYS_APART + 1)
    )


def _by_side(rows: pl.DataFrame, *columns: str, **of_the_side: str) -> pl.DataFrame:
    return pl.concat(
        rows.with_columns(side=pl.lit(side)).select(
            *columns, *RESULT, **{name: f"{side}_{column}" for name, column in of_the_side.items()}
        )
        for side in SIDES
    ).sort(RESULT)


def _worth_comparing(theirs: pl.DataFrame, ours: pl.DataFrame) -> pl.DataFrame:
    """Names and clubs that share a run of results, or one result and the start of a word.

    A score alone is shared by a tenth of a day's matches, so comparing all those would take quadratic time.
    """

    def clues(rows: pl.DataFrame, name: str, *club: str) -> pl.DataFrame:
        result = pl.struct(RESULT[1:]).hash()
        run = pl.struct(result.shift(-later).over(club).alias(str(later)) for later in range(RUN)).hash()
        names = rows[name].unique()
        starts = pl.Series(
            "start", [list({word[:WORD_START] for word in fold(each).split()}) for each in names], pl.List(TEXT)
        )
        words = rows.join(pl.DataFrame([names, starts]).explode("start", empty_as_null=False), on=name)
        return pl.concat(
            [rows.select(*club, "date", clue=run), words.select(*club, "date", clue=pl.struct(result, "start").hash())]
        )

    shared = clues(ours, "ours", "team_id", "league").join(
        _on_nearby_days(clues(theirs, "name", "division", "name")), on=["date", "clue"]
    )
    return shared.select("division", "name", "team_id").unique()


def _clubs(fixtures: pl.DataFrame, matches: pl.DataFrame) -> pl.DataFrame:
    """`division`, `name` and `team_id` for each of the file's names that stands for one of our clubs."""
    theirs = _by_side(fixtures, "division", name="team")
    ours = _by_side(matches, "match_id", "league", team_id="team_id", ours="team")
    agreements = (
        theirs.join(_worth_comparing(theirs, ours), on=["division", "name"])
        .join(_on_nearby_days(ours), on=["team_id", *RESULT])
        .group_by("division", "name", "team_id", "ours")
        .agg(agreed=pl.col("match_id").n_unique())
    )
    # Results can only be compared in the weeks in which both played.
    week = pl.col("date").dt.truncate("1w")
    theirs, ours = theirs.select("division", week, "name").unique(), ours.select(week, "team_id").unique()
    best = agreements.filter(pl.col("agreed") * 2 > pl.col("agreed").max().over("division", "name"))
    compared = (
        best.join(theirs, on=["division", "name"])
        .join(ours, on=["team_id", "date"])
        .group_by(best.columns)
        .len("weeks")
    )
    share = pl.col("agreed") / pl.col("weeks")
    likeness = pl.Series(
        [club_likeness(*names) for names in compared.select("name", "ours").iter_rows()], dtype=pl.Float64
    )
    return (
        compared.filter(
            ((pl.col("agreed") >= FEWEST_AGREEMENTS) & (share >= AGREEMENT_ALONE))
            | ((likeness >= ALIKE) & (share >= AGREEMENT_WITH_NAME))
        )
        .select("division", "name", "team_id")
        .unique()
    )
