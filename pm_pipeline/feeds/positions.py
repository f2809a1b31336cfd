"""Where a player plays. A feed gives the finest code that it knows, which has a line and may have a role."""

from collections.abc import Sequence
from statistics import fmean

ROLES = ("GK", "CB", "FB", "DM", "CM", "AM", "W", "CF")
# A wide midfielder has a winger's role, in another line.
LINE_OF = {"GK": "GK"} | {
    code: line
    for line, codes in {"DF": "CB FB", "MF": "DM CM AM WM", "FW": "W CF"}.items()
    for code in (line, *codes.split())
}
ROLE_OF = {role: role for role in ROLES} | {"WM": "W"}

FEWEST_ACTIONS = 15
WIDE = {"DF": 0.29, "MF": 0.275, "FW": 0.265}  # mean distance from the middle, in pitch widths
DEEP, ADVANCED = 0.47, 0.555  # a central midfielder's mean place, in pitch lengths
KEEPERS_PEAK_LATER = 2  # years


def position_from_actions(position: str | None, places: Sequence[tuple[float, float]]) -> str | None:
    """A finer code for a line, from the x and y of a match's actions. One match can mislead: many settle it."""
    if position not in WIDE or len(places) < FEWEST_ACTIONS:
        return position
    is_wide, depth = fmean(abs(y - 0.5) for _, y in places) > WIDE[position], fmean(x for x, _ in places)
    if position == "MF":
        return "WM" if is_wide else "DM" if depth < DEEP else "AM" if depth > ADVANCED else "CM"
    return {"DF": ("CB", "FB"), "FW": ("CF", "W")}[position][is_wide]
