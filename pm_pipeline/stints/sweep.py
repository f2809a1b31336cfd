"""Following one match's players on and off the pitch."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from operator import countOf
from typing import NamedTuple

from pm_pipeline.feeds.schema import TEAM_SIZE, UNKNOWN_PLAYER

FEWEST_PLAYERS = 7
KINDS_OF_CHANGE = ("off", "retired", "on", "red_card")


class UnsoundMatchError(Exception):
    """The changes cannot have happened."""


class Change(NamedTuple):
    elapsed: float
    clock: float
    side: str
    type: str
    player_id: str | None


@dataclass
class Sweep:
    """`stints` holds (elapsed, clock, manpower) at each start; `spells` (side, player, first, last stint)."""

    match_id: str
    sides: dict[str, str]  # of everyone who has played so far
    on_pitch: dict[str, int]  # with the stint in which each came on
    stints: list[tuple[float, float, int]] = field(default_factory=lambda: [(0.0, 0.0, 0)])
    spells: list[tuple[str, str, int, int]] = field(default_factory=list)
    dismissals: list[tuple[float, str, str, bool]] = field(default_factory=list)
    sent_off: set[str] = field(default_factory=set)


def sweep_match(match_id: str, starters: Mapping[str, str], changes: Iterable[Change], end: float) -> Sweep:
    """`starters` maps players to sides. Changes with the same time are applied together."""
    sweep = Sweep(match_id, dict(starters), dict.fromkeys(starters, 1))
    for elapsed, group in groupby(changes, key=lambda change: change.elapsed):
        together = list(group)
        clock = together[0].clock
        after, short = _apply(sweep, together)
        if elapsed >= end or after == sweep.on_pitch.keys():
            continue
        ended = len(sweep.stints) if elapsed > 0 else 0
        for player_id in sweep.on_pitch.keys() - after:
            first = sweep.on_pitch.pop(player_id)
            if first <= ended:
                sweep.spells.append((sweep.sides[player_id], player_id, first, ended))
        sweep.on_pitch |= dict.fromkeys(after - sweep.on_pitch.keys(), ended + 1)
        manpower = 2 * _count(sweep, after, "home") - len(after)
        sweep.stints[ended:] = [(elapsed, clock, manpower)]
        sweep.dismissals += [(clock, sweep.sides[player], player, player in sweep.sent_off) for player in short]
    sweep.spells += [
        (sweep.sides[player], player, first, len(sweep.stints)) for player, first in sweep.on_pitch.items()
    ]
    return sweep


def _apply(sweep: Sweep, changes: list[Change]) -> tuple[set[str], list[str]]:
    """Who is on the pitch after the changes of one moment, and who left without a replacement."""
    after, short = set(sweep.on_pitch), []
    when = f"in minute {int(changes[0].clock) + 1}"
    for side in sorted({change.side for change in changes}):
        named: dict[str, list[str]] = {kind: [] for kind in KINDS_OF_CHANGE}
        for kind, player in sorted({(each.type, each.player_id or "") for each in changes if each.side == side}):
            if player:
                named[kind].append(player)
            elif kind != "red_card":
                raise UnsoundMatchError(f"a {side} substitution {when} does not name its player")
        offs, retired, ons, reds = named.values()
        offs += retired
        ons = [_entrant(sweep, player, side, after.difference(offs)) for player in ons]
        for player in offs:
            if (player not in after and player not in ons) or sweep.sides[player] != side:
                raise UnsoundMatchError(f"{player} is substituted {when}, but is not on the pitch")
        stays = after.intersection(offs, ons)
        after = after.union(ons).difference(offs) | stays
        dismissed = [player for player in reds if player in after and sweep.sides[player] == side]
        sweep.sent_off.update(dismissed)
        after.difference_update(dismissed)
        short += dismissed + offs[len(ons) :]
        count = _count(sweep, after, side)
        if not FEWEST_PLAYERS - 1 <= count <= TEAM_SIZE:
            raise UnsoundMatchError(f"the {side} side has {count} players {when}")
    return after, short


def _count(sweep: Sweep, players: set[str], side: str) -> int:
    return countOf(map(sweep.sides.get, players), side)


def _entrant(sweep: Sweep, player: str, side: str, on_pitch: set[str]) -> str:
    """If the player named cannot have come on, somebody else did: the side is not a player short."""
    if player in on_pitch or player in sweep.sent_off or sweep.sides.get(player, side) != side:
        feed, _, match = sweep.match_id.partition(":")
        player = f"{feed}:{UNKNOWN_PLAYER}{match}-{len(sweep.sides)}"
    sweep.sides[player] = side
    return player
