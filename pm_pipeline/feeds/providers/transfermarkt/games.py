"""Transfermarkt's games, line-ups and events as typed rows. A row's `flaw` is its first cell that cannot be read."""

import re

import polars as pl

from pm_pipeline.feeds import vocabulary
from pm_pipeline.feeds.parsing.competitions import is_on_neutral_ground
from pm_pipeline.feeds.providers.transfermarkt.competitions import KINDS, NAMES
from pm_pipeline.feeds.providers.transfermarkt.tables import Tables, ids
from pm_pipeline.feeds.schema import SIDES
from pm_pipeline.feeds.tabular import cells
from pm_pipeline.feeds.tabular.dates import read_dates
from pm_pipeline.table import INT, TEXT

STRAY_SHARE = 0.1  # of a competition's games outside the usual season, from which it goes by calendar years
_event_type = cells.choice({"goals": "", "cards": "", "substitutions": "", "shootout": ""})
_squad_place = cells.choice({"starting_lineup": "", "substitutes": ""})


def listed_games(tables: Tables, competitions: pl.DataFrame) -> pl.DataFrame:
    """Scores still include shoot-outs."""
    sheet, clubs = tables.sheet("games"), tables.sheet("clubs")
    rows = pl.DataFrame(
        [
            ids(sheet, "game_id", required=True).alias("match_id"),
            sheet.text("competition_id", required=True),
            sheet.parse("season", lambda cell: int(cells.season(cell)[:4]), INT, required=True).alias("first_year"),
            read_dates(sheet, "date", required=True),
            *(sheet.text(column).fill_null("").str.to_lowercase() for column in ("round", "competition_type")),
            *(ids(sheet, f"{side}_club_id", required=True).alias(f"{side}_team_id") for side in SIDES),
            *(sheet.parse(f"{side}_club_name", cells.name, TEXT).alias(f"{side}_team") for side in SIDES),
            *(sheet.parse(f"{side}_club_goals", cells.goals, INT).alias(f"{side}_goals") for side in SIDES),
        ]
    )
    rows = rows.with_columns(flaw=sheet.first_flaws()).drop_nulls(["match_id", "competition_id", "first_year"])
    names = dict(pl.DataFrame([ids(clubs, "club_id"), clubs.parse("name", cells.name, TEXT)]).drop_nulls().rows())
    for side in SIDES:
        names |= dict(rows.sort("date", "match_id").select(f"{side}_team_id", f"{side}_team").drop_nulls().rows())
    kind = pl.coalesce("type", "competition_type").str.to_lowercase()
    guessed = pl.when(pl.col("round").str.contains("matchday") | (pl.col("round") == "")).then(pl.lit("league"))
    rows = rows.join(competitions, on="competition_id", how="left", maintain_order="left").with_columns(
        *(
            pl.col(f"{side}_team_id")
            .replace_strict(names, default="Club " + pl.col(f"{side}_team_id"), return_dtype=TEXT)
            .alias(f"{side}_team")
            for side in SIDES
        ),
        league=pl.coalesce("league", pl.col("competition_id").replace(NAMES)),
        kind=pl.coalesce(kind.replace_strict(KINDS, default=None), pl.when(kind == "").then(guessed), pl.lit("cup")),
    )
    tournaments = list(filter(is_on_neutral_ground, rows["league"].unique()))
    is_final = (pl.col("kind") == "cup") & (pl.col("round") == "final")
    return rows.with_columns(
        season=_season(),
        is_neutral=pl.col("league").is_in(tournaments) | is_final,
        is_simulated=False,
        source_file=pl.lit(sheet.origin),
    )


def _season() -> pl.Expr:
    """Transfermarkt numbers a season by the summer before it: the World Cup of 2010 is in 2009."""
    year, date = pl.col("first_year"), pl.col("date")
    is_stray = ~date.is_between(pl.date(year, 6, 1), pl.date(year + 1, 8, 31))
    is_calendar = (is_stray.mean().over("competition_id") > STRAY_SHARE) & (is_stray.sum().over("competition_id") > 3)
    played_in = date.dt.year().quantile(0.5, "lower").over("competition_id", "first_year").cast(INT).fill_null(year)
    two_years = pl.format("{}-{}", year, ((year + 1) % 100).cast(TEXT).str.zfill(2))
    return pl.when(is_calendar | (pl.col("kind") == "international")).then(played_in.cast(TEXT)).otherwise(two_years)


def lineups(tables: Tables) -> pl.DataFrame:
    sheet = tables.sheet("game_lineups")
    columns = [
        ids(sheet, "game_id", required=True).alias("match_id"),
        ids(sheet, "club_id", required=True).alias("team_id"),
        ids(sheet, "player_id", required=True),
        sheet.parse("player_name", cells.name, TEXT).alias("name"),
        (sheet.parse("type", _squad_place, TEXT, required=True) == "starting_lineup").alias("is_starter"),
        sheet.parse("position", vocabulary.position, TEXT),
    ]
    return pl.DataFrame(columns).drop_nulls(["match_id", "team_id", "player_id", "is_starter"])


def events(tables: Tables) -> pl.DataFrame:
    """`type` is NULL for a booking, and `minute` where it is not known."""
    sheet = tables.sheet("game_events")
    kind, words = pl.col("type"), pl.col("description").str.to_lowercase().fill_null("")
    columns = [
        ids(sheet, "game_id", required=True).alias("match_id"),
        ids(sheet, "club_id").alias("team_id"),
        *(ids(sheet, column) for column in ("player_id", "player_in_id")),
        sheet.parse("minute", _minute, INT),
        sheet.parse("type", _event_type, TEXT, required=True),
        sheet.text("description"),
    ]
    rows = pl.DataFrame(columns).with_columns(flaw=sheet.first_flaws())
    if sheet.has("game_event_id"):
        rows = rows.filter(
            rows.with_columns(sheet.text("game_event_id")).select(pl.struct(pl.all()).is_first_distinct()).to_series()
        )
    meanings = {
        "own_goal": (kind == "goals") & words.str.contains(r"^\W*own.?goal"),
        "goal": kind == "goals",
        "substitution": kind == "substitutions",
        "red_card": (kind == "cards") & words.str.contains(r"^\W*(red card|second yellow)"),
        "kick_scored": (kind == "shootout") & words.str.contains("scored"),
        "kick_missed": kind == "shootout",
        "unclear": kind.is_null(),
    }
    meaning = pl.coalesce(pl.when(is_it).then(pl.lit(name)) for name, is_it in meanings.items())
    return rows.with_columns(type=meaning).drop("description")


def _minute(cell: str) -> int | None:
    return None if re.fullmatch(r"-1([.,]0*)?", cell) else cells.minute(cell)["minute"]
