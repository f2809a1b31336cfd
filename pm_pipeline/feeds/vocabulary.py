"""Other people's words for our categories."""

import re
from collections.abc import Callable

from pm_pipeline.feeds.tabular.cells import choice
from pm_pipeline.feeds.tabular.sheet import BLANKS, column_key
from pm_pipeline.names import fold

side = choice({"home": "h", "away": "a"})
kind = choice({"league": "", "cup": "", "international": ""})
shot_type = choice({"open_play": "foot", "header": "head", "free_kick": "direct_free_kick", "penalty": "pen"})
half = choice(
    {
        "1": "1.0 1,0 1h h1 1st first first_half 1st_half",
        "2": "2.0 2,0 2h h2 2nd second second_half 2nd_half ht half_time",
        "3": "3.0 3,0 e1 et1 1et",
        "4": "4.0 4,0 e2 et2 2et",
        "5": "5.0 5,0 p pso shoot_out penalties",
    }
)
_position = choice(
    {
        "GK": "g goalkeeper keeper goal gkp tw torwart portero gardien portiere goleiro",
        "DF": "d def defender defence defense back abwehr defensa difensore",
        "CB": "sweeper libero sw lcb rcb cd cdl cdr dc zagueiro centre_half center_half",
        "FB": "lb rb lwb rwb wb dl dr full_back wing_back",
        "MF": "m md mid midfielder midfield mittelfeld milieu centrocampista meia",
        "DM": "cdm ldm rdm dmc dml dmr",
        "CM": "lcm rcm cml cmr mc",
        "AM": "cam lam ram amc",
        "WM": "lm rm ml mr aml amr",
        "FW": "f fwd forward attacker attack att sturm delantero attaquant attaccante atacante",
        "W": "wing winger lf rf lw rw lwf rwf fwl fwr",
        "CF": "striker st ss ls rs lcf rcf cfl cfr",
    }
)
# What the words before a line's name make of it. The first to match decides.
FINER_POSITIONS = {
    "DF": {"CB": "cent", "FB": "left|right|wing|full"},
    "MF": {"DM": "defens|holding", "AM": "attack", "CM": "cent", "WM": "left|right|wide"},
    "FW": {"CF": "cent", "W": "left|right|wide"},
}
NO_POSITION = ("", "s", "sub", "substitute", "bench", "res", "reserve", "unknown")
_event_type = choice(
    {
        "goal": "goals penalty_goal penalty_scored goal_penalty goal_header goal_free_kick goal_volley",
        "own_goal": "og",
        "red_card": "red rc y2c 2y 2nd_yellow second_yellow second_yellow_card yellow_red yellow_red_card sent_off "
        "sending_off send_off dismissal dismissed straight_red direct_red card_red expulsion expelled r "
        "second_booking double_yellow two_yellows second_caution platzverweis rote_karte gelb_rot rode_kaart",
    }
)
# What a type that is not in that list means, from its words. The first to match decides.
EVENT_WORDS = {
    "abandoned": r"\b(abandon|forfeit|walkover)|\bmatch (suspended|awarded)",
    "unclear": r"\b(red|subs?|substitut\w*)\b.*\b(cancel|rescind|overturn|revers)",
    "about_a_substitute": r"^(yellow|booking|booked|caution|goal|shot|foul|assist|penalty)\b"
    r"(?!.*\b(red|second|2nd)\b).*\bsubs?\w*",
    "off": r"^(player|subs?|subbed|substitut(ed?|ion)) ?(off|out)$",
    "on": r"^(player|subs?|subbed|substitut(ed?|ion)) ?(on|in)$",
    "substitution": r"\b(subs?|subst\w*|subbed|replace\w*|\w*wechsel\w*|cambio|sustitu\w*|sostitu\w*|remplace\w*)\b"
    r"|^(player )?change$",
    "red_card": r"^(red card|second yellow|2nd yellow|sent off)\b(?!.*\b(var|review|check))",
}
MAY_LEAVE = (
    r"\b(red|rode|rood|rot\w*|roj[ao]|rouge|ross[ao]|vermelho|expul\w*|espul\w*|eject\w*|retire\w*|withdr\w*)\b"
    r"|\b(second|2nd|double) (book|caution|yellow)|^(off|out|on|in)$|\b(leaves|left the)\b|\bsin bin"
    r"|\b(injur\w*|stretcher\w*|carried|taken|went|goes|sent|comes?|came) (off|on)\b"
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
    """One of the codes in `positions.py`, from the first of a list such as `DF,MF`, or from `Left Wing Back`."""
    first = cell.replace("/", ",").split(",")[0]
    last_word = re.split(r"[\s_-]", first.strip())[-1]
    found = _or_default(_position, first, None) or _or_default(_position, last_word, None)
    return next(
        (code for code, words in FINER_POSITIONS.get(found or "", {}).items() if re.search(words, first.lower())), found
    )


def is_unknown_position(cell: str) -> bool:
    return position(cell) is None and cell.lower() not in BLANKS and column_key(cell) not in NO_POSITION


def event_type(cell: str) -> str:
    """One of ours; `unclear` if it may change who is on the pitch; or else the word itself."""
    words = fold(re.sub("(?<=[a-z])(?=[A-Z])", " ", cell))
    meant = (name for name, pattern in [*EVENT_WORDS.items(), ("unclear", MAY_LEAVE)] if re.search(pattern, words))
    return _or_default(_event_type, cell, None) or next(meant, column_key(cell))


def situation(cell: str) -> str | None:
    return _or_default(_situation, cell, None)


def last_action(cell: str) -> str | None:
    return _or_default(_last_action, cell, "other")


def _or_default(parse: Callable[[str], str], cell: str, default: str | None) -> str | None:
    try:
        return parse(cell)
    except ValueError:
        return default
