"""The ways people spell a value in a cell. Each parser raises ValueError with the rest of a sentence."""

import datetime as dt
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from statistics import median_low

from pm_pipeline.feeds.schema import MAX_STOPPAGE_MINUTES, PERIOD_END_MINUTE
from pm_pipeline.feeds.tabular.sheet import column_key

MAX_MINUTE = 135
MAX_NAME_LENGTH = 200
MULTIPLES = {"": 1.0} | dict.fromkeys(("k", "th", "tsd"), 1e3) | dict.fromkeys(("m", "mio", "million"), 1e6)


def choice(spellings: Mapping[str, str]) -> Callable[[str], str]:
    """A parser for one of the keys of `spellings`, whose values list other ways to write each."""
    lookup = {column_key(word): key for key, others in spellings.items() for word in [key, *others.split()]}

    def parse(cell: str) -> str:
        if column_key(cell) not in lookup:
            raise ValueError(f"is not one of {', '.join(spellings)}")
        return lookup[column_key(cell)]

    return parse


_truth = choice({"true": "t yes y 1 1.0 1,0 x wahr vrai verdadero", "false": "f no n 0 0.0 0,0 falsch faux falso"})


def boolean(cell: str) -> bool:
    return _truth(cell) == "true"


@lru_cache(maxsize=65_536)  # each season repeats most of the last one's
def name(cell: str) -> str:
    if len(cell) > MAX_NAME_LENGTH:
        raise ValueError(f"is longer than the limit of {MAX_NAME_LENGTH} characters")
    if not cell.isascii():
        from ftfy import fix_encoding  # it would slow every question

        cell = fix_encoding(cell)  # `MÃ¼ller`, as some program left it on the way here
    return " ".join(unicodedata.normalize("NFC", cell).split())


def identifier(cell: str) -> str:
    if cell.isascii() and cell.isalnum() and len(cell) <= MAX_NAME_LENGTH:
        return cell
    if re.fullmatch(r"\d[.,]\d+E\+\d+", cell, re.IGNORECASE):
        raise ValueError("is an id that a spreadsheet has rounded: format the column as text and enter it again")
    return re.sub(r"^(\d+)[.,]0+$", r"\1", name(cell))


def goals(cell: str) -> int:
    if not (found := re.fullmatch(r"(\d{1,3})([.,]0+)?", cell)):
        raise ValueError("is not a number of goals")
    return int(found[1])


def season(cell: str) -> str:
    """`2017/2018`, `17-18` and `2017–18` are all `2017-18`; a calendar year stands alone."""
    if found := re.fullmatch(r"((?:18|19|20)\d\d)([.,]0+)?", cell):
        return found[1]
    found = re.fullmatch(r"(\d{4}|\d\d)\s*[-/–—_.]?\s*(\d{4}|\d\d)", cell)
    if not found or (int(found[2]) - int(found[1])) % 100 != 1:
        raise ValueError("is not a season such as 2017-18 or 2024")
    return season_starting(full_year(found[1]))


def summer_to_summer_season(days: Iterable[dt.date]) -> str:
    """That of the middle match, which one mistyped date cannot move."""
    day = median_low(days)
    return season_starting(day.year - (day.month < 7))


def usual_span(season: str) -> tuple[dt.date, dt.date]:
    """The first and last day on which a season of this name is ordinarily played."""
    year = min(max(int(season.partition("-")[0]), 1000), 9000)
    if "-" in season:
        return dt.date(year, 6, 1), dt.date(year + 1, 6, 30)
    return dt.date(year, 1, 1), dt.date(year, 12, 31)


def season_starting(year: int) -> str:
    return f"{year}-{(year + 1) % 100:02d}"


def full_year(digits: str) -> int:
    return int(digits) if len(digits) == 4 else int(digits) + (2000 if int(digits) < 60 else 1900)


def minute(cell: str) -> dict[str, int]:
    """`45+2'` is minute 45 with 2 added. Time added before a period's end runs up to it: `89+4` is `90+3`."""
    plain = re.sub(r"[\s'’′`´\"]|min\.?$", "", cell.lower())
    if plain == "ht":
        return {"minute": 46, "added": 0}
    found = re.fullmatch(r"(\d{1,3})(?:[.,]0*)?(?:\+(\d{1,2}))?", plain)
    if not found or int(found[1]) > MAX_MINUTE or int(found[2] or 0) > MAX_STOPPAGE_MINUTES:
        raise ValueError("is not a minute such as 7 or 45+2")
    written, total = max(int(found[1]), 1), max(int(found[1]), 1) + int(found[2] or 0)
    end = next((end for end in PERIOD_END_MINUTE.values() if end >= written), written)
    return {"minute": min(total, end), "added": max(total - end, 0)}


def euros(cell: str) -> float:
    """`1500000`, `1.500.000`, `1,500,000.00`, `1.5e6` and `€1.5m` are all the same."""
    found = re.fullmatch(r"([\d.,]*\d)(e\+?\d\d?)?([a-z]*)\.?", re.sub(r"[\s'’€]|eur(os?)?", "", cell.lower()))
    if not found or found[3] not in MULTIPLES:
        raise ValueError("is not a sum in euros, such as 1500000")
    digits, exponent, multiple = found.groups("")
    grouped = re.fullmatch(r"([1-9]\d{0,2}([.,])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,]\d+)?", digits)
    if grouped and not exponent and MULTIPLES[multiple] < 1e6:  # `1,500k` is 1.5m, but so is `1,500m`
        digits = grouped[1].replace(grouped[2], "")
    elif len(re.findall("[.,]", digits)) > 1:
        raise ValueError("is not a sum in euros, such as 1500000")
    return float(digits.replace(",", ".") + exponent) * MULTIPLES[multiple]


def tier(cell: str) -> int:
    if not (found := re.fullmatch(r"([1-9]|1\d)([.,]0+)?", cell)):
        raise ValueError("is not a tier from 1, the top, to 19")
    return int(found[1])
