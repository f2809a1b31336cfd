"""From the rows of plain tables to the canonical ones. A flawed row costs its own match, or that match's xG."""

from collections.abc import Iterator, Mapping, Sequence

import polars as pl

from pm_pipeline.errors import FeedError
from pm_pipeline.feeds import vocabulary
from pm_pipeline.feeds.parsing.extra_time import until_golden_goals, with_extra_time
from pm_pipeline.feeds.parsing.minutes import offs_and_ons, place_on_clock
from pm_pipeline.feeds.providers.tables import rows
from pm_pipeline.feeds.providers.tables.gaps import cut_off_matches, matches_with_stray_rows
from pm_pipeline.feeds.providers.tables.leading_zeros import restore_leading_zeros
from pm_pipeline.feeds.providers.tables.names import with_ids_for_names
from pm_pipeline.feeds.providers.tables.reference import reference_tables
from pm_pipeline.feeds.repeats import merge_repeats, without_pasted_copies
from pm_pipeline.feeds.schema import FINDINGS, IS_PLAYED, NO_XG, PARTS, PROFILES, REJECTED, Feed
from pm_pipeline.feeds.tabular.sheet import Sheet, column_key, sheet_from_frame
from pm_pipeline.table import TEXT, Frames, nulls

READERS = {
    "matches": rows.read_matches,
    "lineups": rows.read_lineups,
    "events": rows.read_events,
    "shots": rows.read_shots,
    "players": rows.read_players,
}
MOST_WORDS_LISTED = 20
IS_USED = pl.col("type").is_in(rows.EVENT_TYPES)


def feed_from_sheets(sheets: Mapping[str, Sequence[Sheet]], origin: str) -> Feed:
    """The canonical tables, from the sheets of each role."""
    reference = reference_tables(sheets)
    if not any(map(sheets.get, READERS)):
        return Feed.of(reference, _cell_notes(sheets))
    if not sheets.get("matches"):
        raise FeedError(f"{origin}: there is no matches table beside the {' and '.join(filter(sheets.get, sheets))}")
    parts = restore_leading_zeros(
        {role: [read(sheet) for sheet in sheets.get(role) or [_empty(role)]] for role, read in READERS.items()}
    )
    whole = {role: pl.concat(frames) for role, frames in parts.items()}
    for role in ("lineups", "events"):
        if not sheets.get(role) and whole["matches"].filter(IS_PLAYED).height:
            raise FeedError(f"{origin}: there is no {role} table beside the matches")
    findings = [
        *_flawed(whole),
        matches_with_stray_rows(whole["matches"], whole["lineups"], whole["events"]),
        FINDINGS.from_rows(cut_off_matches(*(whole[role] for role in ("matches", *PARTS)))),
    ]
    copies = {role: [_sound(frame) for frame in parts[role]] for role in PARTS}
    listed = [frame.drop_nulls("match_id").drop("flaw", "file") for frame in parts["matches"]]
    tables = without_pasted_copies(merge_repeats(copies | {"listed_matches": listed}))
    tables |= {role: with_ids_for_names(tables[role], tables["lineups"]) for role in ("events", "shots")}
    matches, events, shots = tables["listed_matches"], tables["events"].filter(IS_USED), tables["shots"]
    for role in PARTS:
        files = whole[role].group_by("match_id").agg(pl.col("file").min().alias(f"{role}_file"))
        usual = whole[role]["file"].min() or next((sheet.origin for sheet in sheets.get(role, [])), None)
        matches = matches.join(files, on="match_id", how="left").with_columns(
            pl.col(f"{role}_file").fill_null(pl.lit(usual, TEXT))
        )
    matches = with_extra_time(matches, events, shots)
    findings += [tables["findings"], _unclear_entries(matches, tables)]
    findings += [_too_late(matches, events, "events", REJECTED), _too_late(matches, shots, "shots", NO_XG)]
    found = FINDINGS.concat(findings)
    shots = shots.join(found, on="match_id", how="anti", maintain_order="left")  # nor may they lengthen the match
    periods, events, shots = until_golden_goals(matches, *place_on_clock(matches, offs_and_ons(events), shots))
    frames = {"listed_matches": matches.sort("match_id"), "periods": periods, "lineups": tables["lineups"]}
    frames |= {
        "events": events,
        "shots": shots,
        "findings": found,
        "people": _people(tables["lineups"], whole["players"]),
        "profiles": PROFILES.gather([_sound(whole["players"]).select("player_id", "contract_end").drop_nulls()]),
    }
    return Feed.of(frames | reference, [*_cell_notes(sheets), *_row_notes(whole["matches"], tables, origin)])


def _empty(role: str) -> Sheet:
    return sheet_from_frame(role, pl.DataFrame(schema={column_key(name): TEXT for name in rows.COLUMNS[role]}))


def _sound(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.filter(pl.col("flaw").is_null()).drop("flaw", "file", "row", "is_late", strict=False)


def _flawed(whole: Frames) -> Iterator[pl.DataFrame]:
    # A minute that no match could reach puts the whole clock in doubt.
    is_off_the_clock = pl.col("is_late") & pl.col("minute").is_null()
    outcomes = dict.fromkeys(("matches", "lineups", "events"), pl.lit(REJECTED))
    outcomes["shots"] = pl.when(is_off_the_clock).then(pl.lit(REJECTED)).otherwise(pl.lit(NO_XG))
    for role, outcome in outcomes.items():
        flawed = whole[role].drop_nulls(["match_id", "flaw"])
        yield flawed.select("match_id", outcome=outcome, source_file="file", reason="flaw").unique(
            ["match_id", "outcome"], keep="first"
        )


def _unclear_entries(matches: pl.DataFrame, tables: Frames) -> pl.DataFrame:
    """A row of a type that we skip, which names as coming on a player who is not otherwise on the pitch."""
    events = tables["events"].drop_nulls("player_in_id")
    starters = tables["lineups"].filter("is_starter").select("match_id", player_in_id="player_id")
    on_pitch = pl.concat([starters, events.filter(IS_USED).select(starters.columns)])
    unclear = events.filter(~IS_USED).join(on_pitch, on=starters.columns, how="anti").join(matches, on="match_id")
    reason = pl.format("an event of type '{}' brings on {}: write substitution if it is one", "type", "player_in_id")
    return unclear.select("match_id", outcome=pl.lit(REJECTED), source_file="events_file", reason=reason)


def _too_late(matches: pl.DataFrame, timed: pl.DataFrame, role: str, outcome: str) -> pl.DataFrame:
    late = timed.filter(pl.col("minute") > 90 + rows.LONGEST_STOPPAGE_MINUTES)
    late = late.join(matches.filter(~pl.col("has_extra_time")), on="match_id")
    reason = pl.format("minute {} lies in extra time, which it does not seem to have had", "minute")
    return late.select("match_id", outcome=pl.lit(outcome), source_file=f"{role}_file", reason=reason)


def _people(lineups: pl.DataFrame, players: pl.DataFrame) -> pl.DataFrame:
    names = lineups.group_by("player_id").agg(pl.col("name").drop_nulls().mode().min()).with_columns(nulls("full_name"))
    return names.join(_sound(players).group_by("player_id").min(), on="player_id", how="left")


def _cell_notes(sheets: Mapping[str, Sequence[Sheet]]) -> Iterator[str]:
    for role, found in sheets.items():
        for sheet in found:
            yield from sheet.notes("it is left out", *(rows.DISPENSABLE if role in ("matches", *PARTS) else []))
            if words := sorted(filter(vocabulary.is_unknown_position, sheet.text("position").drop_nulls().unique())):
                listed = ", ".join(repr(word[:40]) for word in words[:MOST_WORDS_LISTED])
                yield f"{sheet.origin}: positions that we do not know are left empty: {listed}"


def _row_notes(listed: pl.DataFrame, tables: Frames, origin: str) -> Iterator[str]:
    for file, flaw in listed.filter(pl.col("match_id").is_null()).drop_nulls("flaw")["file", "flaw"].head(5).rows():
        yield f"{file}, {flaw}; the row is left out"
    skipped = tables["events"].filter(~IS_USED).group_by("type").len().sort("type")
    for kind, count in skipped.head(MOST_WORDS_LISTED).rows():
        yield f"{origin}: skipped {count:,} events of type '{kind}'"
    if unnamed := tables["events"].filter(pl.col("player_id").is_null(), type="red_card").height:
        yield f"{origin}: skipped {unnamed:,} red cards that name no player"
    for role in PARTS:
        if orphans := tables[role].join(listed, on="match_id", how="anti").height:
            yield f"{origin}: skipped {orphans:,} rows of {role} whose match is not in matches"
