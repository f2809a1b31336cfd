"""A finished match from API-Football: its line-ups and events. Its shots have no times or places."""

import re
from collections import Counter
from dataclasses import dataclass, field

from pm_pipeline.feeds import vocabulary
from pm_pipeline.feeds.parsing.reports import Minute, ReportBuilder
from pm_pipeline.feeds.providers.api_football.layout import Event, Listed, Named, Placed, Play
from pm_pipeline.feeds.schema import MAX_STOPPAGE_MINUTES, OTHER_SIDE, SIDES, UNKNOWN_PLAYER
from pm_pipeline.feeds.source import SourceFile
from pm_pipeline.names import fold
from pm_pipeline.similarity import person_likeness


@dataclass
class Side:
    on_pitch: set[str | None] = field(default_factory=set)
    ids: dict[str, str] = field(default_factory=dict)  # by name, for a line-up or an event that has none

    def id_of(self, player: Named | None) -> str | None:
        if player is None or player.id:
            return str(player.id) if player else None
        alike = [given for name, given in self.ids.items() if person_likeness([name], [player.name]) == 1]
        return self.ids.get(player.name or "") or (alike[0] if len(alike) == 1 else None)


def add_play(feed: ReportBuilder, file: SourceFile, listed: Listed, play: Play) -> None:
    if not play.lineups:
        raise file.bad_value("API-Football gives no line-ups for it")
    sides, squads = {listed.teams.home.id: "home", listed.teams.away.id: "away"}, {side: Side() for side in SIDES}
    full_names = {
        each.player.id: each.player.name for squad in play.players for each in squad.players if each.player.id
    }
    for lineup in (lineup for lineup in play.lineups if lineup.team.id in sides):
        side, starters = sides[lineup.team.id], [each.player for each in lineup.starters or []]
        for number, player in enumerate([*starters, *(each.player for each in lineup.substitutes or [])]):
            if player.name:
                squads[side].ids[player.name] = str(
                    player.id or f"{lineup.team.id}-{fold(player.name).replace(' ', '-')}"
                )
            player_id = squads[side].id_of(player) or f"{UNKNOWN_PLAYER}{feed.match_id}-{side}-named-{number}"
            feed.lineup(side, player_id, number < len(starters), _position(player, starters))
            feed.person(player_id, name=full_names.get(player.id or 0) or player.name or None)
            if number < len(starters):
                squads[side].on_pitch.add(player_id)
    status, extra_time = listed.fixture.status, play.score and play.score.extratime
    if status.short == "AET" or (status.short == "PEN" and extra_time and extra_time.home is not None):
        feed.had_extra_time()
    elif 0 < (status.extra or 0) < MAX_STOPPAGE_MINUTES and status.short == "FT":
        feed.whistle_in(Minute(90, status.extra or 0))
    events = [(kind, each) for each in play.events if (kind := _kind(each))]
    for kind, event in sorted(events, key=lambda each: (each[1].time.elapsed or 0, each[1].time.extra or 0)):
        if event.team.id not in sides or event.time.elapsed is None:
            raise file.bad_value(f"one of its events, a {kind.replace('_', ' ')}, lacks its side or its minute")
        minute, side = Minute(max(event.time.elapsed, 1), event.time.extra or 0), sides[event.team.id]
        if kind == "substitution":
            _add_substitution(feed, event, minute, side, squads[side])
        else:
            side = OTHER_SIDE[side] if kind == "own_goal" else side
            feed.event_in(minute, kind, side, squads[side].id_of(event.player))


def _kind(event: Event) -> str | None:
    kind, detail = event.type.lower(), (event.detail or "").lower()
    if event.comments == "Penalty Shootout" or (event.time.elapsed or 0) < 0:  # a card before kick-off
        return None
    if kind == "goal" and detail != "missed penalty":
        return "own_goal" if detail == "own goal" else "goal"
    if kind == "card" and detail.startswith(("red", "second yellow")):
        return "red_card"
    return "substitution" if kind == "subst" else None


def _add_substitution(feed: ReportBuilder, event: Event, minute: Minute, side: str, squad: Side) -> None:
    """The two players come in either order."""
    leaver, entrant = squad.id_of(event.player), squad.id_of(event.assist)
    if leaver not in squad.on_pitch and entrant in squad.on_pitch:
        leaver, entrant = entrant, leaver
    entrant = entrant or f"{UNKNOWN_PLAYER}{feed.match_id}-{leaver}"
    squad.on_pitch = squad.on_pitch - {leaver} | {entrant}
    feed.event_in(minute, "off", side, leaver)
    feed.event_in(minute, "on", side, entrant)


def _position(player: Placed, starters: list[Placed]) -> str | None:
    """From their place in the drawn formation, where there is one."""
    line, place = vocabulary.position(player.pos or ""), _place(player)
    if line in (None, "GK") or place is None:
        return line
    widths = Counter(found[0] for found in map(_place, starters) if found)
    rows = sorted({found[0] for each in starters if each.pos == player.pos and (found := _place(each))} | {place[0]})
    (row, column), width = place, widths[place[0]]
    is_outside = column in (1, width)
    if line == "DF":
        return "FB" if is_outside and width > 3 else "CB"
    if line == "FW":
        return "W" if is_outside and width > 2 else "CF" if row == rows[-1] else "AM"
    if is_outside and width > 3:
        return "FB" if widths[2] == 3 else "WM"
    if len(rows) > 1 and width < 4 and row == rows[-1]:
        return "W" if is_outside and width == 3 else "AM"
    return "DM" if len(rows) > 1 and width < 3 and row == rows[0] else "CM"


def _place(player: Placed) -> tuple[int, int] | None:
    found = re.fullmatch(r"(\d):(\d)", player.grid or "")
    return (int(found[1]), int(found[2])) if found else None
