"""What a provider's name for a competition says about it."""

import re

from pm_pipeline.names import fold

INTERNATIONAL = re.compile(r"world cup|euro\b|european champ|copa america|cup of nations|nations league|gold cup")
CUP = re.compile(r"cup|copa|coppa|coupe|pokal|champions league|europa|conference league|libertadores|shield")


def kind_of(competition: str) -> str:
    name = fold(competition)
    if INTERNATIONAL.search(name) and "club" not in name:
        return "international"
    return "cup" if CUP.search(name) else "league"


def is_on_neutral_ground(competition: str) -> bool:
    """True of the finals of a tournament for nations, whose "home" side is only the first named."""
    return kind_of(competition) == "international" and not re.search("qualif|nations league", fold(competition))
