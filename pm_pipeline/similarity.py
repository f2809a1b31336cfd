"""How alike two providers' spellings of a name are."""

from collections.abc import Iterable

from rapidfuzz import fuzz

from pm_pipeline.names import fold

COUNTRIES = {
    "english": "england",
    "spanish": "spain",
    "german": "germany",
    "italian": "italy",
    "french": "france",
    "dutch": "netherlands",
    "russian": "russia",
}
PARTICLES = {"van", "der", "den", "dos", "del", "von", "ben", "junior"}
SAME_WORD = 80


def words(*names: str | None) -> set[str]:
    """The words that can tell people apart."""
    return {word for name in names for word in fold(name or "").split() if len(word) > 2} - PARTICLES


def person_likeness(ours: Iterable[str | None], theirs: Iterable[str | None]) -> float:
    """From 0 to 1: the share of the shorter name that is in the longer, for the best pair of spellings."""
    spellings = [[fold(name).split() for name in names if name] for names in (ours, theirs)]
    return max((_share(*sorted((a, b), key=len)) for a in spellings[0] for b in spellings[1]), default=0.0)


def _share(shorter: list[str], longer: list[str]) -> float:
    found = [
        word
        for word in shorter
        if any(
            fuzz.ratio(word, other) >= SAME_WORD or (1 in (len(word), len(other)) and word[0] == other[0])
            for other in longer
        )
    ]
    is_more_than_initials = any(
        len(word) > 1 and any(fuzz.ratio(word, o) >= SAME_WORD for o in longer) for word in found
    )
    return len(found) / len(shorter) if is_more_than_initials else 0.0


def club_likeness(ours: str, theirs: str) -> float:
    return fuzz.WRatio(fold(ours), fold(theirs)) / 100


def league_key(name: str) -> str:
    """`Spanish LALIGA` and `Spain La Liga` have the same key."""
    return "".join(COUNTRIES.get(word, word) for word in fold(name).split())
