"""The shots in an ESPN summary, which are sentences of its commentary."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

from pm_pipeline.feeds.providers.espn.layout import Comment, Play, Summary
from pm_pipeline.names import fold
from pm_pipeline.similarity import person_likeness

T = TypeVar("T")

ATTEMPT = "Attempt"
SHOT = re.compile(r"Attempt|Goal! |Penalty (saved|missed)|.*\) hits the ")
SHOOT_OUT_SCORE = re.compile(r"\d\(\d+\)")
SHOOTER = re.compile(r"(?:.*?(?:\d|missed|saved|blocked|penalty)[.!] )?(?P<name>[^(]{0,99}?) ?\((?P<team>[^)]*)\)")
ASSIST = re.compile(r"Assisted by (.{1,99}?)(?: with | following | after |\.$)")
# In each of these, the first pattern that a sentence has decides.
SHOT_TYPES = {
    "^Penalty|converts the penalty": "penalty",
    "from a (direct )?free kick": "free_kick",
    r"\bheader\b": "header",
    "": "open_play",
}
SITUATIONS = {
    "following a corner": "corner",
    "following a set piece|from a (direct )?free kick|^Penalty|converts the penalty": "set_piece",
    "following a fast break": "counter",
    "": "open_play",
}
LAST_ACTIONS = {
    "with a cross": "cross",
    "with a through ball": "through_ball",
    "with a headed pass": "high_ball",
    "Assisted by": "pass",
    "": "other",
}
# The usual x and y of the shots so described, for the one in twenty that has no coordinates.
PLACES = {
    "^Penalty|converts the penalty": (0.885, 0.5),
    "very close range": (0.959, 0.526),
    "side of the six yard box": (0.96, 0.585),
    "difficult angle and long range|long range on the": (0.843, 0.808),
    "difficult angle": (0.958, 0.671),
    "side of the box": (0.883, 0.678),
    "centre of the box": (0.898, 0.548),
    r"more than \d+ yards": (0.585, 0.603),
    "": (0.774, 0.6),
}


def describe_shots(summary: Summary) -> Iterator[tuple[Comment, dict[str, Any]]]:
    """Each with its columns, but for its time."""
    comments = [each for each in summary.commentary if SHOT.match(each.text) and not SHOOT_OUT_SCORE.search(each.text)]
    squads = {
        str(roster.home_away): {fold(each.athlete.display_name): each.athlete.id for each in roster.roster}
        for roster in summary.rosters
    }
    sides = _sides_by_name(summary, comments)
    is_in_percent = any(each.play and each.play.field_position_x > 2 for each in comments)
    for comment in comments:
        text, play = comment.text, comment.play or Play()
        shooter, assist = SHOOTER.match(text), ASSIST.search(text)
        side = sides.get(play.team.display_name if play.team else shooter["team"] if shooter else "")
        squad = squads.get(side or "", {})
        first, second, *_ = (
            *(each.athlete.display_name if each.athlete else None for each in play.participants),
            None,
            None,
        )
        x, y = _place(play, is_in_percent) or _first_match(PLACES, text)
        yield (
            comment,
            {
                "side": side,
                "player_id": _player(squad, first, shooter and shooter["name"]),
                "assist_player_id": _player(squad, second, assist[1]) if assist else None,
                "x": x,
                "y": y,
                "is_goal": text.startswith("Goal!"),
                "shot_type": _first_match(SHOT_TYPES, text),
                "situation": _first_match(SITUATIONS, text),
                "last_action": _first_match(LAST_ACTIONS, text),
            },
        )


def _sides_by_name(summary: Summary, comments: list[Comment]) -> dict[str, str]:
    """The sentences have their own names for the clubs."""
    sides = {each.team.display_name: str(each.home_away) for each in summary.header.competitions[0].competitors}
    for comment in comments:
        team = comment.play and comment.play.team
        if team and team.display_name in sides and (shooter := SHOOTER.match(comment.text)):
            sides.setdefault(shooter["team"], sides[team.display_name])
    return sides


def _place(play: Play, is_in_percent: bool) -> tuple[float, float] | None:
    """Some competitions count in percent toward the goal, and others in half-pitches away from it."""
    x, y = play.field_position_x, play.field_position_y
    if not (x or y):
        return None
    return (x / 100, 1 - y / 100) if is_in_percent else (1 - x / 2, y)


def _player(squad: Mapping[str, str], *spellings: str | None) -> str | None:
    if exact := [squad[fold(name)] for name in spellings if name and fold(name) in squad]:
        return exact[0]
    alike = [player_id for name, player_id in squad.items() if person_likeness([name], spellings) > 0.5]
    return alike[0] if len(alike) == 1 else None


def _first_match(patterns: Mapping[str, T], text: str) -> T:
    return next(value for pattern, value in patterns.items() if re.search(pattern, text))
