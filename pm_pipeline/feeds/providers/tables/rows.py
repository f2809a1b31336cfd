"""Each plain table's cells as typed rows. A row's `flaw` is its first cell that matters and cannot be read."""

from collections import Counter
from functools import reduce
from operator import or_

import polars as pl

from pm_pipeline.feeds import vocabulary
from pm_pipeline.feeds.schema import BUILDUP_COLUMNS, PERIOD_END_MINUTE, PERIOD_START_MINUTE, SHOOT_OUT, SIDES
from pm_pipeline.feeds.tabular import cells
from pm_pipeline.feeds.tabular.dates import read_dates
from pm_pipeline.feeds.tabular.sheet import BLANKS, ROW, Sheet
from pm_pipeline.names import letters_of
from pm_pipeline.table import BOOL, INT, TEXT, nulls

COLUMNS = {
    "matches": ("match_id", "league", "season", "date", "home_team", "away_team", "home_goals", "away_goals"),
    "lineups": ("match_id", "side", "player_id", "player_name", "starter"),
    "shots": ("match_id", "minute", "side", "x", "y", "type", "goal"),
    "events": ("match_id", "minute", "side", "type", "player_id", "player_in_id"),
    "players": ("player_id", "birth_date"),
}
DISPENSABLE = (
    "player_name",
    "assist_player_id",
    "big_chance",
    "provider_xg",
    "birth_date",
    "contract_end",
    "nationality",
)
PLAYER_COLUMNS = ("player_id", "player_in_id", "assist_player_id")
EVENT_TYPES = ("goal", "own_goal", "substitution", "off", "on", "red_card")
MINUTE = pl.Struct({"minute": INT, "added": INT})
LONGEST_STOPPAGE_MINUTES = 20  # that is believed when it is not written with a plus
EDGE_TOLERANCE = 0.05


def read_matches(sheet: Sheet) -> pl.DataFrame:
    """A match with no number in its score is a fixture, whose date and clubs need not be known yet."""
    sheet.require(*COLUMNS["matches"])
    described = [sheet.text(column).is_not_null() for column in ("league", "date", "home_team", "away_team")]
    sheet = sheet.keep(reduce(or_, described))  # a row of totals is no match
    scores = (sheet.text(f"{side}_goals").str.contains(r"\d|^#.*[!?]$").fill_null(False) for side in SIDES)
    is_played = next(scores) | next(scores)
    played = sheet.keep(is_played)
    seasons = sheet.parse("season", cells.season, TEXT, required=True)
    if not seasons.count():
        sheet.refuse(seasons.is_null(), "season", "is not a season, such as 2017-18 or 2024")
    results = pl.DataFrame(
        [
            *(played.parse(f"{side}_goals", cells.goals, INT, required=True) for side in SIDES),
            played.cells[ROW],
        ]
    )
    for column in ("date", "home_team", "away_team"):
        played.text(column, required=True)
    # A fixture's date can settle the order of day and month, and is no flaw if it is still to be decided.
    is_dated = is_played | sheet.text("date").str.contains(r"\d.*\d.*\d.*\d").fill_null(False)
    dated = sheet.keep(is_dated)
    dates = pl.DataFrame([dated.cells[ROW], read_dates(dated, "date", seasons=seasons.filter(is_dated))])
    played.doubt(played.text("date").str.to_lowercase().is_in(BLANKS), "date", "is not a date")
    frame = pl.DataFrame(
        [
            sheet.cells[ROW],
            _id(sheet, "match_id"),
            *_one_spelling(sheet.parse("league", cells.name, TEXT, required=True)),
            *_one_spelling(*(sheet.parse(f"{side}_team", cells.name, TEXT) for side in SIDES)),
            seasons,
            *(_id(sheet, f"{side}_team_id") for side in SIDES),
            sheet.parse("kind", vocabulary.kind, TEXT).fill_null("league"),
            sheet.parse("neutral", cells.boolean, BOOL).fill_null(False).alias("is_neutral"),
            sheet.parse("simulated", cells.boolean, BOOL).fill_null(False).alias("is_simulated"),
            sheet.parse("extra_time", cells.boolean, BOOL),
            sheet.parse("golden_goal", cells.boolean, BOOL).fill_null(False),
        ]
    )
    for column in ("match_id", "home_team", "away_team"):
        played.doubt(frame[column].filter(is_played).is_null(), column, "is empty")
    return (
        frame.with_columns(flaw=sheet.first_flaws().set(~is_played, None), file=pl.lit(sheet.origin))
        .join(results, on=ROW, how="left", maintain_order="left")
        .join(dates, on=ROW, how="left", maintain_order="left")
        .with_columns(
            *(pl.col(f"{side}_team_id").fill_null(pl.col(f"{side}_team")) for side in SIDES),
            # A match that is rejected for its league or season is listed under those of its neighbour.
            pl.col("league", "season").forward_fill().backward_fill().fill_null("unnamed"),
        )
        .with_columns(season=_settled_season(), source_file="file")
        .drop(ROW)
    )


def _one_spelling(*columns: pl.Series) -> list[pl.Series]:
    """Names that differ only in case or punctuation all take the commonest of their spellings."""
    counts = Counter(name for column in columns for name in column.drop_nulls())
    commonest = {letters_of(name): name for name in sorted(counts, key=lambda name: (counts[name], name))}
    return [column.replace({name: commonest[letters_of(name)] for name in counts}) for column in columns]


def _settled_season() -> pl.Expr:
    """`1920` and `2021` can be years, or short for 2019-20 and 2020-21. The matches' dates tell."""
    season = pl.col("season")
    early_year = pl.col("date").dt.year().quantile(0.2, "nearest").cast(INT).over("league", "season")
    start, end = (season.str.slice(offset, 2).cast(INT, strict=False) for offset in (0, 2))
    is_short = (season.str.len_chars() == 4) & (end == start + 1) & (early_year - start).is_in([2000, 2001])
    is_short &= early_year != season.cast(INT, strict=False)
    return pl.when(is_short).then(pl.format("20{}-{}", start, end)).otherwise(season)


def read_lineups(sheet: Sheet) -> pl.DataFrame:
    sheet.require(*COLUMNS["lineups"])
    columns = [
        *_match_and_side(sheet),
        _id(sheet, "player_id", required=True),
        sheet.parse("player_name", cells.name, TEXT).alias("name"),
        sheet.parse("starter", cells.boolean, BOOL).fill_null(False).alias("is_starter"),
        sheet.parse("position", vocabulary.position, TEXT),
    ]
    return _with_flaws(pl.DataFrame(columns), sheet)


def read_events(sheet: Sheet) -> pl.DataFrame:
    """A row of another type keeps its word. Unless it has a flaw it is skipped, and need not be well formed."""
    sheet.require(*COLUMNS["events"])
    types = sheet.parse("type", vocabulary.event_type, TEXT, required=True)
    sheet.note(types == "abandoned", "type", "says that the match was not played to its end")
    sheet.note(types == "unclear", "type", "may change who is on the pitch: write substitution or red_card")
    is_used = types.is_in(EVENT_TYPES).fill_null(False)
    used, skipped = sheet.keep(is_used), sheet.keep(~is_used)
    ids = ("player_id", "player_in_id")
    rows = [used.cells[ROW], *_match_and_side(used), *_minutes(used), types.filter(is_used)]
    rows += [_id(used, name) for name in ids]
    others = [skipped.cells[ROW], _id(skipped, "match_id"), types.filter(~is_used), _id(skipped, "player_in_id")]
    events = pl.concat([pl.DataFrame(rows), pl.DataFrame(others)], how="diagonal").sort(ROW)
    return _with_flaws(events, sheet).filter(pl.col("half").ne_missing(SHOOT_OUT)).rename({ROW: "row"})


def read_shots(sheet: Sheet) -> pl.DataFrame:
    sheet.require(*COLUMNS["shots"])
    x, y, provider_xg = sheet.numbers("x", True), sheet.numbers("y", True), sheet.numbers("provider_xg")
    for values in (x, y):
        is_off_pitch = ~values.is_between(-EDGE_TOLERANCE, 1 + EDGE_TOLERANCE)
        (sheet.refuse if 2 * is_off_pitch.sum() > len(values) else sheet.doubt)(
            is_off_pitch, values.name, "is on another scale: x and y must run from 0 to 1, with the goal at (1, 0.5)"
        )
    if len(x) >= 20 and (x < 0.5).sum() > len(x) / 4:
        sheet.refuse(x < 0.5, "x", "is far from goal, as are many rows: both sides must shoot toward x = 1")
    is_no_chance = ~provider_xg.is_between(0, 1).fill_null(True)
    sheet.doubt(is_no_chance, "provider_xg", "is not between 0 and 1")
    columns = [
        *_match_and_side(sheet),
        *_minutes(sheet),
        x.clip(0, 1),
        y.clip(0, 1),
        sheet.parse("type", vocabulary.shot_type, TEXT, required=True).alias("shot_type"),
        sheet.parse("goal", cells.boolean, BOOL).fill_null(False).alias("is_goal"),
        _id(sheet, "player_id"),
        _id(sheet, "assist_player_id"),
        sheet.parse("situation", vocabulary.situation, TEXT),
        sheet.parse("last_action", vocabulary.last_action, TEXT),
        sheet.parse("big_chance", cells.boolean, BOOL).alias("is_big_chance"),
        provider_xg.set(is_no_chance, None),
        sheet.text("minute").str.contains(r"\d{3}").alias("is_late"),
    ]
    shots = _with_flaws(pl.DataFrame(columns), sheet).with_columns(nulls(*BUILDUP_COLUMNS))
    return shots.filter(pl.col("half").ne_missing(SHOOT_OUT))


def read_players(sheet: Sheet) -> pl.DataFrame:
    columns = [
        _id(sheet, "player_id", required=True),
        read_dates(sheet, "birth_date"),
        read_dates(sheet, "contract_end"),
        sheet.parse("nationality", cells.name, TEXT),
        sheet.parse("position", vocabulary.position, TEXT),
    ]
    return _with_flaws(pl.DataFrame(columns), sheet)


def _id(sheet: Sheet, column: str, required: bool = False) -> pl.Series:
    return sheet.parse(column, cells.identifier, TEXT, required)


def _match_and_side(sheet: Sheet) -> list[pl.Series]:
    return [_id(sheet, "match_id", required=True), sheet.parse("side", vocabulary.side, TEXT, required=True)]


def _with_flaws(rows: pl.DataFrame, sheet: Sheet) -> pl.DataFrame:
    return rows.with_columns(flaw=sheet.first_flaws(apart_from=DISPENSABLE), file=pl.lit(sheet.origin))


def _minutes(sheet: Sheet) -> list[pl.Series]:
    """`minute` and `added` as a report writes them, and `half`: minute 48 of half 1 is 45+3."""
    rows = sheet.parse("minute", cells.minute, MINUTE, required=True).struct.unnest()
    rows = rows.with_columns(sheet.parse("half", vocabulary.half, TEXT).cast(INT))
    start, end = (
        pl.col("half").replace_strict(each, default=None) for each in (PERIOD_START_MINUTE, PERIOD_END_MINUTE)
    )
    later = rows.filter(pl.col("half").is_between(2, 4))
    is_from_restart = 2 * later.filter(pl.col("minute") < start).height > max(later.height, 2)
    total = pl.col("minute") + pl.col("added") + start * is_from_restart
    is_misplaced = (pl.col("minute") + start * is_from_restart < start) | (
        (total > end + LONGEST_STOPPAGE_MINUTES) & (pl.col("added") == 0)
    )
    sheet.doubt(rows.select(is_misplaced).to_series(), "minute", "does not lie in its half")
    return rows.with_columns(
        minute=pl.when(start.is_null()).then("minute").otherwise(total.clip(start + 1, end)).cast(INT),
        added=pl.when(start.is_null()).then("added").otherwise((total - end).clip(0)).cast(INT),
    ).get_columns()
