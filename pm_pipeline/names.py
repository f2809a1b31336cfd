"""Comparing names whatever their accents, case and punctuation."""

import hashlib
import re
from functools import lru_cache

from unidecode import unidecode

LONGEST_FOLDER_NAME = 36  # Windows allows a whole path 260 characters


@lru_cache(maxsize=1 << 17)
def fold(name: str) -> str:
    """`N'Golo Kanté` becomes `ngolo kante`."""
    plain = unidecode(name).lower().replace("'", "")
    return " ".join(re.findall(r"[a-z0-9]+", plain))


def letters_of(name: str) -> str:
    """Without case, spaces or punctuation. Accents stay: `Serie A` and `Série A` may be two leagues."""
    return re.sub(r"[\s.,'’_/()-]", "", name.casefold()) or name


def folder_name(text: str) -> str:
    """Readable, safe whatever a league is called, and different for different names."""
    return f"{fold(text).replace(' ', '-')[:LONGEST_FOLDER_NAME]}-{hashlib.sha256(text.encode()).hexdigest()[:8]}"
