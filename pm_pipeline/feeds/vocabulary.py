"""Other people's words for our categories."""

from collections.abc import Callable

from pm_pipeline.feeds.cells import choice
from pm_pipeline.feeds.sheet import column_key

side = choice({"home": "h", "away": "a"})
kind = choice({"league": "", "cup": "", "international": ""})
shot_type = choice({"open_play": "foot", "header": "head", "free_kick": "direct_free_kick", "penalty": "pen"})
_position = choice(
    {
        "GK": "g goalkeeper keeper",
        "DF": "d def defender cb lb rb lwb rwb wb fb dc dl dr",
        "MF": "m md mid midfielder cm dm am lm rm cdm cam mc ml mr dmc dml dmr amc aml amr",
        "FW": "f fwd forward striker attacker st cf lw rw fwl fwr",
    }
)
_event_type = choice(
    {
        "goal": "goals penalty_goal penalty_scored",
        "own_goal": "og",
        "substitution": "sub subs substitute",
        "red_card": "red second_yellow second_yellow_card yellow_red yellow_red_card sent_off dismissal",
    }
)
_situation = choice(
    {
        "open_play": "regular_play",
        "counter": "fast_break from_counter",
        "corner": "from_corner",
        "set_piece": "direct_free_kick free_kick from_free_kick penalty",
    }
)
# An allow-list: a word such as `Goal` or `End` may have been written after the shot, and is just "other".
_last_action = choice(
    {
        "pass": "lay_off",
        "cross": "",
        "through_ball": "",
        "high_ball": "chipped head_pass",
        "dribble": "take_on good_skill",
        "duel": "aerial",
        "rebound": "",
        "recovery": "ball_recovery ball_touch interception tackle dispossessed blocked_pass",
    }
)


def position(cell: str) -> str | None:
    """The first of a list such as `DF,MF`. A word such as `Sub` names no position."""
    return _or_default(_position, cell.replace("/", ",").split(",")[0], None)


def event_type(cell: str) -> str:
    return _or_default(_event_type, cell, None) or column_key(cell)


def situation(cell: str) -> str | None:
    return _or_default(_situation, cell, None)


def last_action(cell: str) -> str | None:
    return _or_default(_last_action, cell, "other")


def _or_default(parse: Callable[[str], str], cell: str, default: str | None) -> str | None:
    try:
        return parse(cell)
    except ValueError:
        return default
