"""Comparing names whatever their accents, case and punctuation."""

import re
from functools import lru_cache

from unidecode import unidecode


@lru_cache(maxsize=1 << 17)
def fold(name: str) -> str:
    """`N'Golo Kanté` becomes `ngolo kante`."""
    plain = unidecode(name).lower().replace("'", "")
    return " ".join(re.findall(r"[a-z0-9]+", plain))


def letters_of(name: str) -> str:
    """Without case, spaces or punctuation. Accents stay: `Serie A` and `Série A` may be two leagues."""
    return re.sub(r"[\s.,'’_/()-]", "", name.casefold()) or name
