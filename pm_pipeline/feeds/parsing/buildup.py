"""What led up to a shot, from any feed that lists every action."""

from collections.abc import Sequence
from typing import Any, NamedTuple

LOOK_BACK = 12  # actions
ATTACK_SECONDS = 10.0
STALE_SECONDS = 15.0
SAME_MOMENT_SECONDS = 3.0


class Action(NamedTuple):
    """Something done with the ball. `x` and `y` are seen by the side that does it, attacking toward x = 1."""

    period: int
    second: float
    side: str
    x: float
    y: float
    kind: str  # one of LAST_ACTIONS, as the action would be named if a team-mate shot next
    player_id: str | None
    restart: str | None = None  # corner or set_piece


def describe_buildup(earlier: Sequence[Action], shot: Action) -> dict[str, Any]:
    """A shot's time, place and build-up. `earlier` must hold nothing that was recorded after it."""
    own = {name: getattr(shot, name) for name in ("period", "second", "side", "player_id", "x", "y")}
    recent = [a for a in earlier if a.period == shot.period and 0 <= shot.second - a.second <= STALE_SECONDS]
    if not recent:
        return own | {"situation": "open_play", "last_action": "other"}

    def seen_by_shooter(action: Action) -> tuple[float, float]:
        return (action.x, action.y) if action.side == shot.side else (1 - action.x, 1 - action.y)

    attack = [action for action in recent if shot.second - action.second <= ATTACK_SECONDS] or recent[-1:]
    last = recent[-1]
    # A duel at the moment of the shot says less than the ball that it was fought over.
    for action in reversed(recent):
        if action.kind != "duel" or shot.second - action.second > SAME_MOMENT_SECONDS:
            last = action
            break
    is_ours = last.side == shot.side
    is_pass = is_ours and last.kind in ("pass", "cross", "through_ball", "high_ball")
    restarts = [action.restart for action in attack if action.restart and action.side == shot.side]
    last_x, last_y = seen_by_shooter(last)
    return own | {
        "situation": restarts[-1] if restarts else "open_play",
        "last_action": last.kind if is_ours or last.kind in ("rebound", "duel") else "recovery",
        "last_action_seconds": shot.second - last.second,
        "last_action_x": last_x,
        "last_action_y": last_y,
        "attack_speed": shot.x - seen_by_shooter(attack[0])[0],
        "assist_player_id": last.player_id if is_pass and last.player_id != shot.player_id else None,
    }
