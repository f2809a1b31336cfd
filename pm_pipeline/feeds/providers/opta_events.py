"""The event model that Opta's F24 and Stats Perform's MA3 share."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pm_pipeline.feeds.parsing.builder import FeedBuilder, Touch
from pm_pipeline.feeds.parsing.buildup import LOOK_BACK, Action, describe_buildup
from pm_pipeline.feeds.schema import PERIOD_START_MINUTE

PASS, TAKE_ON, GOAL, CARD, OFF, ON, RETIRED, RETURNED, END, LINEUP = 1, 3, 16, 17, 18, 19, 20, 21, 30, 34
RESCINDED_CARD = 47
CHANGE_EVENTS = (CARD, OFF, ON, RETIRED, RETURNED, RESCINDED_CARD)
SHOT_EVENTS = (13, 14, 15, GOAL)
OTHER_ACTIONS = {
    TAKE_ON: "dribble",
    44: "duel",
    **dict.fromkeys((7, 8, 12, 49, 50, 61, 74), "recovery"),
    **dict.fromkeys(SHOT_EVENTS, "rebound"),
}
ACTION_EVENTS = {PASS, *OTHER_ACTIONS}

# Qualifiers. Those of a shot are an allow-list: most of the others tell where the ball ended up.
PENALTY, HEADER, FREE_KICK, OWN_GOAL, BIG_CHANCE, EXPECTED_GOAL = 9, 15, 26, 28, 214, 321
PLAYER_IDS, SECOND_YELLOW, RED, POSITION_CODES, PARTNER, SLOTS, RESCINDED = 30, 32, 33, 44, 55, 131, 171
SITUATIONS = {23: "counter", 25: "corner", **dict.fromkeys((PENALTY, 24, FREE_KICK, 160), "set_piece")}
PASS_KINDS = {4: "through_ball", 2: "cross", 1: "high_ball", 3: "high_ball", 155: "high_ball"}
POSITIONS = {"1": "GK", "2": "DF", "3": "MF", "4": "FW"}


class Event(NamedTuple):
    number: int  # unique only within a team
    type_id: int
    period: int
    clock_seconds: int  # the match clock, which restarts at 45:00
    team_id: str
    player_id: str | None
    x: float
    y: float
    qualifiers: Mapping[int, str | None]

    @property
    def time(self) -> tuple[int, float]:
        return self.period, self.clock_seconds - 60 * PERIOD_START_MINUTE[self.period]


def add_play(feed: FeedBuilder, events: Sequence[Event], sides: Mapping[str, str]) -> None:
    """Line-ups, periods, changes, goals and shots. Deleted events have types of their own, and are passed by."""
    ours = [event for event in events if event.team_id in sides]
    for team_id, lineup in {event.team_id: event for event in ours if event.type_id == LINEUP}.items():
        _add_lineup(feed, lineup, sides[team_id])
    played = sorted((event for event in ours if event.period in PERIOD_START_MINUTE), key=lambda event: event.time)
    for period, seconds in dict(event.time for event in played if event.type_id == END).items():
        feed.period(period, seconds)
    actions = [event for event in played if event.type_id in ACTION_EVENTS]
    feed.touches(
        Touch(*event.time, sides[event.team_id], event.player_id, (event.x / 100, event.y / 100))
        for event in actions
        if event.player_id
    )
    changes = [event for event in played if event.type_id in CHANGE_EVENTS and not _is_overturned(event, actions)]
    _add_changes(feed, changes, sides)
    for index, event in enumerate(actions):
        is_own_goal = event.type_id == GOAL and OWN_GOAL in event.qualifiers
        if event.type_id == GOAL:
            feed.event("own_goal" if is_own_goal else "goal", *event.time, sides[event.team_id], event.player_id)
        if event.type_id in SHOT_EVENTS and not is_own_goal:
            earlier = [_action(each, sides) for each in actions[max(index - LOOK_BACK, 0) : index]]
            _add_shot(feed, event, _action(event, sides), earlier)


def _is_overturned(event: Event, actions: Sequence[Event]) -> bool:
    """A player stays on after a card that is rescinded, unless that was done after the match."""
    is_rescinded = event.type_id == RESCINDED_CARD or (event.type_id == CARD and RESCINDED in event.qualifiers)
    return is_rescinded and any(each.player_id == event.player_id and each.time > event.time for each in actions)


def _add_lineup(feed: FeedBuilder, event: Event, side: str) -> None:
    ids, slots, codes = (
        [item.strip() for item in (event.qualifiers.get(qualifier) or "").split(",")]
        for qualifier in (PLAYER_IDS, SLOTS, POSITION_CODES)
    )
    for player_id, slot, code in zip(ids, slots, codes + [""] * len(ids), strict=False):
        if player_id:
            feed.lineup(side, player_id, slot != "0", "GK" if slot == "1" else POSITIONS.get(code))


def _add_changes(feed: FeedBuilder, events: Sequence[Event], sides: Mapping[str, str]) -> None:
    off_times = {(event.team_id, str(event.number)): event.time for event in events if event.type_id == OFF}
    dismissed = set()
    for index, event in enumerate(events):
        side, player_id = sides[event.team_id], event.player_id
        if event.type_id == OFF:
            feed.event("off", *event.time, side, player_id)
        elif event.type_id == ON:  # can be stamped a moment after its partner
            partner = (event.team_id, event.qualifiers.get(PARTNER) or "")
            feed.event("on", *off_times.get(partner, event.time), side, player_id)
        elif event.type_id in (CARD, RESCINDED_CARD):
            if player_id and not {RED, SECOND_YELLOW}.isdisjoint(event.qualifiers):
                feed.event("red_card", *event.time, side, player_id)
                dismissed.add(player_id)
        elif event.type_id == RETIRED and player_id not in dismissed:
            his_others = [each for each in events[:index] if each.player_id == player_id and each.type_id == OFF]
            his_others += [each for each in events[index + 1 :] if each.player_id == player_id]
            if not any(each.type_id in (OFF, RETURNED) for each in his_others):
                feed.event("retired", *event.time, side, player_id)


def _add_shot(feed: FeedBuilder, event: Event, shot: Action, earlier: list[Action]) -> None:
    marks = event.qualifiers
    types = {PENALTY: "penalty", FREE_KICK: "free_kick", HEADER: "header"}
    situation = next((name for mark, name in SITUATIONS.items() if mark in marks), "open_play")
    feed.shot(
        **describe_buildup(earlier, shot) | {"situation": situation},
        shot_type=next((name for mark, name in types.items() if mark in marks), "open_play"),
        is_goal=event.type_id == GOAL,
        is_big_chance=BIG_CHANCE in marks,
        provider_xg=_number(marks.get(EXPECTED_GOAL)),
    )


def _number(text: str | None) -> float | None:
    try:
        return float(text or "")
    except ValueError:
        return None


def _action(event: Event, sides: Mapping[str, str]) -> Action:
    pass_kinds = (kind for mark, kind in PASS_KINDS.items() if mark in event.qualifiers)
    kind = OTHER_ACTIONS.get(event.type_id) or next(pass_kinds, "pass")
    return Action(*event.time, sides[event.team_id], event.x / 100, 1 - event.y / 100, kind, event.player_id)
