"""A Wyscout match's events, and its substitutions, which come by the minute and with no period."""

from collections.abc import Mapping
from itertools import groupby

from msgspec import Struct

from pm_pipeline.feeds.parsing.builder import FeedBuilder, Touch
from pm_pipeline.feeds.parsing.buildup import LOOK_BACK, Action, describe_buildup
from pm_pipeline.feeds.parsing.documents import Whole
from pm_pipeline.feeds.schema import PERIOD_START_MINUTE, UNKNOWN_PLAYER

PERIODS = {"1H": 1, "2H": 2, "E1": 3, "E2": 4}
FOUL, SET_PIECE, KEEPER_OUT, INTERRUPTION, OFFSIDE, PASS, SAVE = 2, 3, 4, 5, 6, 8, 9
SHOT_TYPES = {100: "open_play", 33: "free_kick", 35: "penalty"}
RESTARTS = {30: "corner", 31: "set_piece", 32: "set_piece", 33: "set_piece", 35: "set_piece"}
ACTION_KINDS = {
    **dict.fromkeys((30, 32, 80), "cross"),
    **dict.fromkeys((82, 83, 84), "high_ball"),
    **dict.fromkeys((31, 34, 36, 81, 85), "pass"),
    **dict.fromkeys((33, 35, 90, 91, 100), "rebound"),
    **dict.fromkeys((10, 11, 12, 13), "duel"),
    70: "dribble",
    86: "through_ball",
}
# Tag 201, "opportunity", follows the outcome of the shot and must never be read.
GOAL, OWN_GOAL, HEAD_OR_BODY, THROUGH, RED, SECOND_YELLOW, COUNTER = 101, 102, 403, 901, 1701, 1703, 1901
HALF_TIME_MINUTES = range(46, 49)
MAX_NUDGE_MINUTES = 3

Time = tuple[int, float]


class Tag(Struct, gc=False):
    id: int


class Point(Struct, gc=False):
    x: float
    y: float


class Event(Struct, rename="camel", gc=False):
    match_id: int
    team_id: int
    player_id: int
    match_period: str
    event_sec: float
    event_id: int
    sub_event_id: int | str
    tags: tuple[Tag, ...]
    positions: tuple[Point, ...]
    xg: float | None = None  # only from the API


class Substitution(Struct, rename="camel"):
    minute: Whole
    player_in: int
    player_out: int


def add_events(
    feed: FeedBuilder,
    events: list[Event],
    sides: Mapping[int, str],
    substitutions: Mapping[str, list[Substitution]],
    red_card_minutes: Mapping[tuple[str, int], int],
) -> None:
    played = [event for event in events if event.match_period in PERIODS and event.team_id in sides]
    played.sort(key=lambda event: (PERIODS[event.match_period], event.event_sec))
    lengths = {PERIODS[event.match_period]: event.event_sec for event in played}
    for period, seconds in lengths.items():
        feed.period(period, seconds)
    first_seen: dict[int, Time] = {}
    last_seen: dict[int, Time] = {}
    carded, touches = set(), []
    for index, event in enumerate(played):
        time, side = (PERIODS[event.match_period], event.event_sec), sides[event.team_id]
        player = str(event.player_id) if event.player_id else None
        tags = [tag.id for tag in event.tags]
        if RED in tags or SECOND_YELLOW in tags:
            feed.event("red_card", *time, side, player)
            carded.add(event.player_id)
        if player and event.event_id != FOUL:  # a card can be shown to the bench
            first_seen.setdefault(event.player_id, time)
            last_seen[event.player_id] = time
            is_placed = event.positions and event.event_id != SET_PIECE
            touches.append(
                Touch(
                    *time, side, player, (event.positions[0].x / 100, event.positions[0].y / 100) if is_placed else None
                )
            )
        if OWN_GOAL in tags:
            feed.event("own_goal", *time, side, player)
        elif GOAL in tags and event.event_id != SAVE:
            feed.event("goal", *time, side, player)
        if event.sub_event_id in SHOT_TYPES and event.positions:
            _add_shot(feed, event, played[max(index - LOOK_BACK, 0) : index], sides)
    feed.touches(touches)
    for side, changes in substitutions.items():
        by_minute = groupby(sorted(changes, key=lambda change: change.minute), key=lambda change: change.minute)
        for minute, group in by_minute:
            together = list(group)
            after = [last_seen[change.player_out] for change in together if change.player_out in last_seen]
            before = [first_seen[change.player_in] for change in together if change.player_in in first_seen]
            time = settle_minute(minute, lengths, max(after, default=None), min(before, default=None))
            for number, change in enumerate(together):
                unknown = f"{UNKNOWN_PLAYER}{feed.match_id}-{side}-{minute}-{number}"
                feed.event("off", *time, side, str(change.player_out))
                feed.event("on", *time, side, str(change.player_in or unknown))
    for (side, player_id), minute in red_card_minutes.items():
        if player_id not in carded:
            feed.event(
                "red_card", *settle_minute(minute, lengths, last_seen.get(player_id), None), side, str(player_id)
            )


def settle_minute(minute: int, lengths: Mapping[int, float], after: Time | None, before: Time | None) -> Time:
    """When a change listed at `minute` was made: `after` the leaver's last action, `before` the entrant's first."""
    period = max((p for p in lengths if PERIOD_START_MINUTE[p] < minute), default=1)
    if before is not None and before[0] == period - 1:
        period -= 1  # they already played in the stoppage time of the period before
    second = (minute - 0.5 - PERIOD_START_MINUTE[period]) * 60
    is_break = minute in HALF_TIME_MINUTES or (period > 2 and second < 60)
    if period > 1 and is_break and (after is None or after[0] < period):
        return period, 0.0
    if before is not None and before[0] == period and 0 <= second - before[1] <= MAX_NUDGE_MINUTES * 60:
        second = before[1] - 1
    if after is not None and after[0] == period and 0 <= after[1] - second <= MAX_NUDGE_MINUTES * 60:
        second = after[1]
    return period, second


def _add_shot(feed: FeedBuilder, event: Event, earlier: list[Event], sides: Mapping[int, str]) -> None:
    tags = [tag.id for tag in event.tags]
    shot = _action(event, sides)
    on_the_ball = [e for e in earlier if e.positions and e.event_id not in (FOUL, INTERRUPTION, OFFSIDE)]
    # A keeper's reaction to this very shot can be stamped a moment before it; only a shot makes a rebound.
    buildup = describe_buildup([_action(e, sides) for e in on_the_ball if e.event_id not in (SAVE, KEEPER_OUT)], shot)
    shot_type = SHOT_TYPES[int(event.sub_event_id)]
    feed.shot(
        shot_type="header" if shot_type == "open_play" and HEAD_OR_BODY in tags else shot_type,
        is_goal=GOAL in tags,
        provider_xg=event.xg,
        **buildup | ({"situation": "counter"} if COUNTER in tags else {}),
    )


def _action(event: Event, sides: Mapping[int, str]) -> Action:
    sub_event = event.sub_event_id if isinstance(event.sub_event_id, int) else 0
    is_through = event.event_id == PASS and any(tag.id == THROUGH for tag in event.tags)
    return Action(
        PERIODS[event.match_period],
        event.event_sec,
        sides[event.team_id],
        event.positions[0].x / 100,
        event.positions[0].y / 100,
        "through_ball" if is_through else ACTION_KINDS.get(sub_event, "recovery"),
        str(event.player_id) if event.player_id else None,
        RESTARTS.get(sub_event),
    )
