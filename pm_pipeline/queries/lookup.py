"""Finding a player, club or league from what somebody typed."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

import polars as pl
from rapidfuzz import fuzz, process

from pm_pipeline.errors import PlusMinusError
from pm_pipeline.names import fold
from pm_pipeline.queries.warehouse import Warehouse
from pm_pipeline.similarity import COUNTRIES

MOST_LISTED = 12

Row = dict[str, Any]


def among(names: str | Sequence[str] | None) -> list[str]:
    """Where one name will do, so will several."""
    return [names] * bool(names) if isinstance(names, str) else list(names or ())


def find_player(warehouse: Warehouse, text: str, likely: Collection[str] = ()) -> str:
    """The id for a name, or for any feed's id. Of several namesakes, it is the one among the `likely` ids."""
    aliases = warehouse.table("links").filter(kind="player", id=text)["same_as"]
    return _find("player", aliases[0] if len(aliases) else text, warehouse.player_names, likely)


def find_club(warehouse: Warehouse, text: str) -> Row:
    """Its row of `club_levels`."""
    clubs = warehouse.table("club_levels")
    aliases = warehouse.table("links").filter(kind="club", id=text)["same_as"]
    names = _searchable(clubs.select(id="team_id", name=pl.coalesce("team", "team_id"), about="league"), fold)
    return clubs.row(
        by_predicate=pl.col("team_id") == _find("club", aliases[0] if len(aliases) else text, names), named=True
    )


def find_league(warehouse: Warehouse, text: str, likely: Collection[str] = ()) -> str:
    """`France` finds `French Ligue 1`, and `English` finds `England Premier League`."""
    synonyms = COUNTRIES | {country: adjective for adjective, country in COUNTRIES.items()}

    def with_synonyms(name: str) -> str:
        return " ".join([fold(name), *(synonyms.get(word, "") for word in fold(name).split())])

    names = pl.Series("name", sorted({*warehouse.table("players")["league"].drop_nulls(), *likely}), pl.String)
    return _find(
        "league", text, _searchable(names.to_frame().with_columns(id="name", about=None), with_synonyms), likely
    )


def _searchable(names: pl.DataFrame, to_words: Callable[[str], str]) -> pl.DataFrame:
    return names.with_columns(search_name=pl.Series(map(to_words, names["name"]), dtype=pl.String))


def _find(what: str, text: str, names: pl.DataFrame, likely: Collection[str] = ()) -> str:
    """The first of these that matches anything decides: the id, the name, whole words, the starts of words."""
    words, padded = fold(text).split(), " " + pl.col("search_name") + " "
    starting, whole = (
        names.filter(bool(words), *(padded.str.contains(f" {word}{end}", literal=True) for word in words))
        for end in ("", " ")
    )
    is_id = (pl.col("id") == text) | pl.col("id").str.ends_with(f":{text}")
    exact = whole.filter(pl.Series([fold(name).split() == words for name in whole["name"]], dtype=pl.Boolean))
    is_likely = pl.col("id").is_in(list(likely))
    for found in (names.filter(is_id), exact.filter(is_likely), whole.filter(is_likely), exact, whole, starting):
        if found.height == 1:
            return found["id"][0]
        if found.height:
            raise PlusMinusError(
                f"{text!r} could be {found.height} {what}s. Give more of the name, or an id:{_listed(found)}"
            )
    near = process.extract(
        " ".join(words), names["search_name"].to_list(), scorer=fuzz.WRatio, limit=3, score_cutoff=70
    )
    abbreviated = names.filter(
        bool(words), *(padded.str.contains(" " + "[a-z]*".join(word)) for word in words)
    )  # Man Utd
    hints = pl.concat([names[[index for _, _, index in near]], abbreviated.head(3)]).unique(maintain_order=True)
    hint = f" Did you mean:{_listed(hints)}" if hints.height else ""
    raise PlusMinusError(f"No {what} is called {text!r}.{hint}")


def _listed(found: pl.DataFrame) -> str:
    rows = found.head(MOST_LISTED).select("name", "about", "id").iter_rows()
    return "".join("\n  " + "  ".join(dict.fromkeys(filter(None, row))) for row in rows)
