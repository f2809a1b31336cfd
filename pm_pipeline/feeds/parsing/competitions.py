"""What a provider's name and dates for a competition say about it."""

import datetime as dt
import re
from collections.abc import Sequence

from pm_pipeline.feeds.tabular.cells import season_starting
from pm_pipeline.names import fold

INTERNATIONAL = re.compile(
    r"world cup|\bwc\b|euro\b|european champ|copa america|cup of nations|nations league|gold cup|asian cup|"
    r"confederations cup|olympic|friendl|afcon|finalissima"
)
CUP = re.compile(
    r"cup|copa|coppa|coupe|pokal|\btaca\b|beker|trophy|champions league|europa|conference league|libertadores|"
    r"sudamericana|trophee|kupa|puchar|pohar|schaal|shield|friendl"
)


def kind_of(competition: str) -> str:
    name = fold(competition)
    if INTERNATIONAL.search(name) and "club" not in name:
        return "international"
    return "cup" if CUP.search(name) else "league"


def is_on_neutral_ground(competition: str) -> bool:
    """True of the finals of a tournament for nations, whose "home" side is only the first named."""
    return kind_of(competition) == "international" and not re.search("qualif|nations league|friendl", fold(competition))


def season_of(year: int, days: Sequence[dt.date], kind: str, spans_two_years: bool | None = None) -> str:
    """The name of a season that a feed knows by its first year. Unless the feed says, its matches' days tell."""
    if spans_two_years is None:
        spans_two_years = kind != "international" and min(days) >= dt.date(year, 6, 1)
    return season_starting(year) if spans_two_years else str(year)
