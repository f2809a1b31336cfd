"""Plain tables: matches, lineups and events, and optionally shots and players, in one folder."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

import polars as pl

from pm_pipeline.errors import FeedError
from pm_pipeline.feeds import cells, vocabulary
from pm_pipeline.feeds.dates import read_dates
from pm_pipeline.feeds.minutes import place_on_clock
from pm_pipeline.feeds.provider import Delivery, Label, Provider, group_by_key
from pm_pipeline.feeds.repeats import merge_repeats, without_pasted_copies
from pm_pipeline.feeds.schema import BUILDUP_COLUMNS, IS_PLAYED, PARTITION, SIDES, Feed
from pm_pipeline.feeds.sheet import Sheet, column_key
from pm_pipeline.feeds.sheet_files import TABLE_SUFFIXES, header_candidates, read_sheets
from pm_pipeline.feeds.source import SourceFile
from pm_pipeline.feeds.zeros import restore_leading_zeros
from pm_pipeline.names import fold
from pm_pipeline.table import BOOL, INT, TEXT, nulls

COLUMNS = {
    "matches": ("match_id", "league", "season", "date", "home_team", "away_team", "home_goals", "away_goals"),
    "lineups": ("match_id", "side", "player_id", "player_name", "starter"),
    "shots": ("match_id", "minute", "side", "x", "y", "type", "goal"),
    "events": ("match_id", "minute", "side", "type", "player_id", "player_in_id"),
    "players": ("player_id", "birth_date"),
}
KNOWN_COLUMNS = {column for columns in COLUMNS.values() for column in columns}
EVENT_TYPES = ("goal", "own_goal", "substitution", "red_card")
MINUTE = pl.Struct({"minute": INT, "added": INT})
EDGE_TOLERANCE = 0.05


def recognise(file: SourceFile, head: str) -> Label | None:
    if file.location.suffix.lower() not in TABLE_SUFFIXES:
        return None
    role = _role_by_name(file.location.stem) or next(
        filter(None, map(_role_by_header, header_candidates(file, head, KNOWN_COLUMNS))), None
    )
    # A folder's tables belong together even if each was zipped on its own.
    folder = re.sub(r"/(matches|line.?ups|events|shots|players)[^/]*\.zip$", "", str(file.location.parent))
    return Label(role, folder) if role else None


def _role_by_name(name: str) -> str | None:
    return column_key(name) if column_key(name) in COLUMNS else None


def _role_by_header(header: Iterable[str]) -> str | None:
    keys = set(header)
    return next((role for role, columns in COLUMNS.items() if keys >= set(map(column_key, columns))), None)


def read(delivery: Delivery) -> Feed:
    sheets: dict[str, list[Sheet]] = defaultdict(list)
    try:
        for role in sorted(delivery, key=list(COLUMNS).index):
            for file in delivery[role]:
                found = read_sheets(file, KNOWN_COLUMNS)
                if not found:
                    raise file.error("has no sheet with a header that we know")
                for name, sheet in found.items():
                    own_role = _role_by_header(sheet.cells.columns) or _role_by_name(name)
                    if own_role or len(found) == 1:
                        sheets[own_role or role].append(sheet)
        return feed_from_sheets(sheets, str(next(iter(delivery.values()))[0].location.parent))
    except FeedError as error:
        listed = [_matches(sheet).select(PARTITION) for sheet in sheets["matches"]]
        partitions = sorted({key for frame in listed for key in frame["partition"]})
        raise FeedError(str(error), tuple(partitions)) from None


def feed_from_sheets(sheets: Mapping[str, Sequence[Sheet]], origin: str) -> Feed:
    """The canonical tables, from the sheets of each role."""
    if not sheets.get("matches"):
        raise FeedError(f"{origin}: there is no matches table beside the {' and '.join(filter(sheets.get, sheets))}")
    matches = [_matches(sheet) for sheet in sheets["matches"]]
    if all(frame.filter(IS_PLAYED).is_empty() for frame in matches):
        return Feed.of({"listed_matches": pl.concat(matches)})
    for role in ("lineups", "events"):
        if not sheets.get(role):
            raise FeedError(f"{origin}: there is no {role} table beside the matches")
    no_shots = Sheet(origin, pl.DataFrame(schema={column_key(name): TEXT for name in COLUMNS["shots"]}))
    parts = restore_leading_zeros(
        {
            "matches": matches,
            "lineups": [_lineups(sheet) for sheet in sheets["lineups"]],
            "events": [_events(sheet) for sheet in sheets["events"]],
            "shots": [_shots(sheet) for sheet in sheets.get("shots") or [no_shots]],
            "players": [_players(sheet) for sheet in sheets.get("players", [])],
        }
    )
    players = parts.pop("players")
    tables = without_pasted_copies(merge_repeats(parts))
    is_used = pl.col("type").is_in(EVENT_TYPES)
    notes = [
        f"{origin}: skipped {count:,} events of type '{kind}'"
        for kind, count in tables["events"].filter(~is_used).group_by("type").len().sort("type").head(20).rows()
    ]
    if unnamed := tables["events"].filter(pl.col("player_id").is_null(), type="red_card").height:
        notes.append(f"{origin}: skipped {unnamed:,} red cards that name no player")
    for role in ("lineups", "events", "shots"):
        if orphans := tables[role].join(tables["matches"], on="match_id", how="anti").height:
            notes.append(f"{origin}: skipped {orphans:,} rows of {role} whose match is not in matches")
    periods, events, shots = place_on_clock(
        tables["matches"], _offs_and_ons(tables["events"].filter(is_used)), tables["shots"]
    )
    frames = {"listed_matches": tables["matches"], "periods": periods, "lineups": tables["lineups"]}
    return Feed.of(frames | {"events": events, "shots": shots, "people": _people(tables["lineups"], players)}, notes)


def _id(sheet: Sheet, column: str, required: bool = False) -> pl.Series:
    return sheet.parse(column, cells.identifier, TEXT, required)


def _matches(sheet: Sheet) -> pl.DataFrame:
    sheet.require(*COLUMNS["matches"])
    league, *teams = (sheet.parse(column, cells.name, TEXT, True) for column in ("league", "home_team", "away_team"))
    names = [*_one_spelling(league), *_one_spelling(*teams)]
    frame = pl.DataFrame(
        [
            _id(sheet, "match_id", required=True),
            *names,
            sheet.parse("season", cells.season, TEXT, required=True),
            *(_id(sheet, f"{side}_team_id") for side in SIDES),
            *(sheet.parse(f"{side}_goals", cells.goals, INT) for side in SIDES),
            sheet.parse("kind", vocabulary.kind, TEXT).fill_null("league"),
            sheet.parse("neutral", cells.boolean, BOOL).fill_null(False).alias("is_neutral"),
            sheet.parse("simulated", cells.boolean, BOOL).fill_null(False).alias("is_simulated"),
            read_dates(sheet, "date"),
        ]
    )
    is_played = frame["home_goals"].is_not_null()
    sheet.refuse(is_played != frame["away_goals"].is_not_null(), "the score", "has only one side's goals")
    sheet.refuse(is_played & frame["date"].is_null(), "date", "is empty")
    return frame.with_columns(
        *(pl.col(f"{side}_team_id").fill_null(pl.col(f"{side}_team")) for side in SIDES),
        season=_settled_season(),
        source_file=pl.lit(sheet.origin),
        fault=pl.lit(None, TEXT),
    )


def _one_spelling(*columns: pl.Series) -> list[pl.Series]:
    """Names that differ only in case, accents or punctuation all take the commonest of their spellings."""
    counts = Counter(name for column in columns for name in column)
    commonest = {fold(name) or name: name for name in sorted(counts, key=lambda name: (counts[name], name))}
    return [column.replace({name: commonest[fold(name) or name] for name in counts}) for column in columns]


def _settled_season() -> pl.Expr:
    """`1920` and `2021` can be years, or short for 2019-20 and 2020-21. The matches' dates tell."""
    season, first_year = pl.col("season"), pl.col("date").dt.year().min().over("league", "season")
    start, end = (season.str.slice(offset, 2).cast(INT) for offset in (0, 2))
    is_short = (season.str.len_chars() == 4) & (end == start + 1) & (first_year - start).is_in([2000, 2001])
    is_short &= first_year != season.cast(INT, strict=False)
    return pl.when(is_short).then(pl.format("20{}-{}", start, end)).otherwise(season)


def _match_and_side(sheet: Sheet) -> list[pl.Series]:
    return [_id(sheet, "match_id", required=True), sheet.parse("side", vocabulary.side, TEXT, required=True)]


def _lineups(sheet: Sheet) -> pl.DataFrame:
    sheet.require(*COLUMNS["lineups"])
    return pl.DataFrame(
        [
            *_match_and_side(sheet),
            _id(sheet, "player_id", required=True),
            sheet.parse("player_name", cells.name, TEXT).alias("name"),
            sheet.parse("starter", cells.boolean, BOOL).fill_null(False).alias("is_starter"),
            sheet.parse("position", vocabulary.position, TEXT),
        ]
    )


def _events(sheet: Sheet) -> pl.DataFrame:
    sheet.require(*COLUMNS["events"])
    types = sheet.parse("type", vocabulary.event_type, TEXT, required=True)
    is_used = types.is_in(EVENT_TYPES)
    used = sheet.keep(is_used)  # a row that is skipped, such as the kick-off, need not be well formed
    rows = pl.DataFrame(
        [
            *_match_and_side(used),
            used.parse("minute", cells.minute, MINUTE, required=True),
            types.filter(is_used),
            _id(used, "player_id"),
            _id(used, "player_in_id"),
        ]
    )
    skipped = pl.DataFrame([_id(sheet, "match_id"), types]).filter(~is_used)
    return pl.concat([rows.unnest("minute"), skipped], how="diagonal")


def _offs_and_ons(events: pl.DataFrame) -> pl.DataFrame:
    events = events.with_columns(is_substitution=pl.col("type") == "substitution")
    leaving = pl.when(pl.col("player_in_id").is_null()).then(pl.lit("retired")).otherwise(pl.lit("off"))
    ons = events.filter("is_substitution", pl.col("player_in_id").is_not_null())
    return pl.concat(
        [
            events.with_columns(type=pl.when("is_substitution").then(leaving).otherwise("type")),
            ons.with_columns(type=pl.lit("on"), player_id="player_in_id"),
        ]
    )


def _shots(sheet: Sheet) -> pl.DataFrame:
    sheet.require(*COLUMNS["shots"])
    x, y, provider_xg = sheet.numbers("x", True), sheet.numbers("y", True), sheet.numbers("provider_xg")
    for values in (x, y):
        sheet.refuse(
            ~values.is_between(-EDGE_TOLERANCE, 1 + EDGE_TOLERANCE),
            values.name,
            "is on another scale: x and y must run from 0 to 1, with the goal at (1, 0.5)",
        )
    if len(x) >= 20 and (x < 0.5).sum() > len(x) / 4:
        sheet.refuse(x < 0.5, "x", "is far from goal, as are many rows: both sides must shoot toward x = 1")
    sheet.refuse(~provider_xg.is_between(0, 1), "provider_xg", "is not between 0 and 1")
    return (
        pl.DataFrame(
            [
                *_match_and_side(sheet),
                sheet.parse("minute", cells.minute, MINUTE, required=True),
                x.clip(0, 1),
                y.clip(0, 1),
                sheet.parse("type", vocabulary.shot_type, TEXT, required=True).alias("shot_type"),
                sheet.parse("goal", cells.boolean, BOOL).fill_null(False).alias("is_goal"),
                _id(sheet, "player_id"),
                _id(sheet, "assist_player_id"),
                sheet.parse("situation", vocabulary.situation, TEXT),
                sheet.parse("last_action", vocabulary.last_action, TEXT),
                sheet.parse("big_chance", cells.boolean, BOOL).alias("is_big_chance"),
                provider_xg,
            ]
        )
        .unnest("minute")
        .with_columns(nulls(*BUILDUP_COLUMNS))
    )


def _players(sheet: Sheet) -> pl.DataFrame:
    return pl.DataFrame(
        [
            _id(sheet, "player_id", required=True),
            read_dates(sheet, "birth_date"),
            sheet.parse("nationality", cells.name, TEXT),
            sheet.parse("position", vocabulary.position, TEXT),
        ]
    )


def _people(lineups: pl.DataFrame, players: list[pl.DataFrame]) -> pl.DataFrame:
    names = lineups.group_by("player_id").agg(pl.col("name").drop_nulls().mode().min(), *nulls("full_name"))
    if not players:
        return names.with_columns(nulls("birth_date", "nationality", "position"))
    return names.join(pl.concat(players).group_by("player_id").min(), on="player_id", how="left")


PROVIDER = Provider("tables", recognise, group_by_key, read)
