"""Who is listed as playing, against who plays the ball, in feeds that list every action.

A stray action under the wrong name is common. Several in a row mean that a change is wrong or missing: Wyscout, for
one, leaves out the substitution of a substitute.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from pm_pipeline.checks.changes import PERIOD_STEP, PLAYER, TIME
from pm_pipeline.checks.findings import findings
from pm_pipeline.checks.lineups import starters_of
from pm_pipeline.feeds.schema import EVENTS, REJECTED, REPAIRED, TOUCHES_KEPT, Feed

SLACK_SECONDS = 300  # feeds that time changes by the minute are often this far out
FIRST_TOUCH_SECONDS = 60  # after coming on
EXITS = ["off", "retired", "red_card"]
IS_ABSENT = pl.col("is_early") | pl.col("is_late")

Row = dict[str, Any]


@dataclass
class Spell:
    """A player's listed entry and exit, and first and last action. A starter comes on at once."""

    player_id: str
    came_on: float | None
    left: float | None
    first: float | None
    last: float | None
    is_early: bool
    is_late: bool

    def is_quiet_from(self, time: float) -> bool:
        is_on = self.came_on is not None and self.came_on <= time and self.left is None
        return is_on and (self.last is None or self.last <= time)


def mend_changes(feed: Feed) -> tuple[Feed, pl.DataFrame]:
    """Where a player plays while listed as off, and the others' actions leave one explanation."""
    spells = _spells(feed).filter(IS_ABSENT.any().over("match_id", "side")).sort("first", "player_id")
    if spells.is_empty():
        return feed, findings(spells, feed.listed_matches, REPAIRED, pl.lit(""))
    events, reasons = feed.events.with_columns(TIME), []
    mended = []
    for (match_id, side), rows in spells.partition_by("match_id", "side", as_dict=True).items():
        changes = events.filter(match_id=match_id, side=side).to_dicts()
        team = [Spell(**row) for row in rows.drop("match_id", "side").to_dicts()]
        reasons += [(match_id, reason) for reason in _mend_side(team, changes)]
        mended += [{"match_id": match_id, "side": side} | change for change in changes]
    period = pl.coalesce("period", (pl.col("time") / PERIOD_STEP).round())
    timed = pl.DataFrame(mended, events.schema).with_columns(
        period=period, second=pl.coalesce("second", pl.col("time") - PERIOD_STEP * period)
    )
    events = EVENTS.concat([events.join(spells, on=["match_id", "side"], how="anti", maintain_order="left"), timed])
    found = pl.DataFrame(reasons, {"match_id": pl.String, "why": pl.String}, orient="row")
    return replace(feed, events=events), findings(found, feed.listed_matches, REPAIRED, pl.col("why"), "events")


def _mend_side(team: list[Spell], changes: list[Row]) -> Iterator[str]:
    """Changes `changes` in place, and says what it did."""
    for player in team:
        if player.is_early and player.came_on is None:
            yield from _bring_on(player, team, changes)
        elif player.is_early or player.is_late:
            yield from list(_retime(player, team, changes)) or _keep_on(player, team, changes)


def _bring_on(player: Spell, team: list[Spell], changes: list[Row]) -> Iterator[str]:
    assert player.first is not None
    quiet = [each for each in team if each.is_quiet_from(player.first)]
    substitutes = [each for each in quiet if each.came_on != PERIOD_STEP]
    # A substitute who never acts, and came on just before, is the same player under a wrong name or none.
    unseen = {each.came_on: each for each in team if each.last is None and each.came_on != PERIOD_STEP}
    entries = [time for time in unseen if time and unseen[time].is_quiet_from(player.first + SLACK_SECONDS)]
    if len(quiet := [unseen[max(entries)]] if entries else substitutes or quiet) != 1:
        return
    (leaver,) = quiet
    if entries:
        for change in changes:
            change["player_id"] = player.player_id if change["player_id"] == leaver.player_id else change["player_id"]
    else:
        time = _between(leaver.last or PERIOD_STEP, player.first)
        changes += [
            {"type": kind, "player_id": who.player_id, "time": time} for kind, who in (("off", leaver), ("on", player))
        ]
    leaver.left = player.came_on = player.first
    yield f"{player.player_id} plays without coming on, and is taken to replace {leaver.player_id}, who stops playing"


def _retime(player: Spell, team: list[Spell], changes: list[Row]) -> Iterator[str]:
    """A change whose entrant starts playing only when its leaver stops was made then, whenever it is listed."""
    listed = player.left if player.is_late else player.came_on
    pairs = [
        (leaver, entrant, _between(leaver.last, entrant.first))
        for leaver in team
        for entrant in team
        if player in (leaver, entrant) and listed == leaver.left == entrant.came_on
        if leaver.last is not None and entrant.first is not None and leaver.last < entrant.first
    ]
    for leaver, entrant, time in pairs[:1]:
        for change in changes:
            if change["time"] == listed and change["player_id"] in (leaver.player_id, entrant.player_id):
                change |= {"time": time, "period": None, "second": None}
        leaver.left = entrant.came_on = time
        leaver.is_late = entrant.is_early = False
        yield f"the substitution of {leaver.player_id} is moved to when {entrant.player_id} starts playing instead"


def _keep_on(player: Spell, team: list[Spell], changes: list[Row]) -> Iterator[str]:
    if not player.is_late or player.left is None:
        return
    departure = next(
        change for change in changes if change["player_id"] == player.player_id and change["type"] in EXITS
    )
    quiet = [each for each in team if each.is_quiet_from(player.left) and each.came_on != player.left]
    if len(quiet) == 1:
        departure["player_id"], quiet[0].left = quiet[0].player_id, player.left
        yield f"{player.player_id} plays on after leaving, and {quiet[0].player_id}, who stops, is taken to have left"
    elif not quiet and departure["type"] != "off":
        changes.remove(departure)
        yield f"{player.player_id} is listed as leaving, but the whole side plays on, so nobody leaves"


def _between(last_action: float, first_action: float) -> float:
    """When a change was made: shortly before the entrant's first action, and so perhaps in the break."""
    restart = round(first_action / PERIOD_STEP) * PERIOD_STEP
    if last_action < restart and first_action - restart < SLACK_SECONDS:
        return restart
    return max(last_action, first_action - FIRST_TOUCH_SECONDS)


def players_acting_off_the_pitch(feed: Feed) -> pl.DataFrame:
    reason = pl.format("{} keeps playing the ball while not on the pitch", "player_id")
    return findings(_spells(feed).filter(IS_ABSENT), feed.listed_matches, REJECTED, reason, "events")


def _spells(feed: Feed) -> pl.DataFrame:
    """The fields of `Spell`, for everybody who plays or is listed as playing in a match that has touches."""
    kind = pl.col("type")
    kick_offs = starters_of(feed).with_columns(type=pl.lit("on"), period=pl.lit(1, pl.Int32), second=0.0)
    changes = pl.concat([feed.events, kick_offs], how="diagonal").join(feed.touches, on="match_id", how="semi")
    entry, last_exit = TIME.filter(kind == "on"), TIME.filter(kind.is_in(EXITS)).max()
    listed = changes.group_by(PLAYER).agg(came_on=entry.min(), left=pl.when(last_exit >= entry.max()).then(last_exit))
    is_before = (pl.col("came_on") - SLACK_SECONDS > TIME).fill_null(TIME.is_not_null())
    return (
        listed.drop_nulls("player_id")
        .join(feed.touches, on=PLAYER, how="full", coalesce=True)
        .group_by(PLAYER)
        .agg(
            pl.col("came_on", "left").first(),
            first=TIME.min(),
            last=TIME.max(),
            is_early=is_before.sum() >= TOUCHES_KEPT,
            is_late=(pl.col("left") + SLACK_SECONDS < TIME).sum() >= TOUCHES_KEPT,
        )
    )
