"""Linking players to EA FIFA's player tables, by name, birth date and nationality."""

from collections import defaultdict
from typing import Any

import polars as pl

from pm_pipeline.feeds.schema import KEEPER_SKILLS
from pm_pipeline.linking.clusters import same_as
from pm_pipeline.linking.overrides import overrides_of
from pm_pipeline.linking.schema import FIFA_LINKS, FIFA_RATINGS, KEEPER_RATINGS
from pm_pipeline.names import fold
from pm_pipeline.similarity import person_likeness, words
from pm_pipeline.stints.corpus import Corpus
from pm_pipeline.table import TEXT, Frames

KEEPERS_SKILL_FROM = 35  # outfield players' goalkeeping skills are about 10
FIRM, WORTH_LISTING = 2.75, 1.75

Person = dict[str, Any]


def link_keepers(corpus: Corpus, fifa_rows: pl.DataFrame, links: pl.DataFrame, overrides: pl.DataFrame) -> Frames:
    in_goal = corpus.appearances.filter(pl.col("position") == "GK")
    keepers = corpus.people.join(in_goal, on="player_id", how="semi").filter(fifa_rows.height > 0)
    fifa_rows = _one_per_edition(fifa_rows)
    by_word: dict[str, list[Person]] = defaultdict(list)
    for entry in fifa_rows.filter(pl.mean_horizontal(KEEPER_SKILLS) >= KEEPERS_SKILL_FROM).iter_rows(named=True):
        for word in words(entry["name"], entry["full_name"]) | {str(entry["birth_date"] or "")} - {""}:
            by_word[word].append(entry)
    settled, rows = _settled(links, overrides), []
    for keeper in keepers.iter_rows(named=True):
        row = {"player_id": keeper["player_id"], "name": keeper["name"]}
        if keeper["player_id"] in settled:
            rows.append(row | _as_told(settled[keeper["player_id"]], fifa_rows))
        else:
            keys = words(keeper["name"], keeper["full_name"]) | {str(keeper["birth_date"])}
            rows.append(row | _best(keeper, [entry for key in sorted(keys) for entry in by_word[key]]))
    found = FIFA_LINKS.from_rows(rows)
    linked = found.filter(pl.col("status") == "linked").select("fifa_id", keeper_id="player_id")
    aliases = links.filter(pl.col("kind") == "player").join(linked, left_on="same_as", right_on="keeper_id")
    every_id = pl.concat([linked, aliases.select("fifa_id", keeper_id="id")])
    ratings = KEEPER_RATINGS.conform(every_id.join(fifa_rows, on="fifa_id")).sort("keeper_id", "edition")
    return {"fifa_links": found, "keeper_ratings": ratings}


def link_overall_ratings(
    corpus: Corpus, fifa_rows: pl.DataFrame, links: pl.DataFrame, overrides: pl.DataFrame
) -> pl.DataFrame:
    """Of all players. No link is firm without the birth date, so only those born on the same day are compared."""
    fifa_rows, settled = _one_per_edition(fifa_rows).drop_nulls("overall"), _settled(links, overrides)
    by_birth = fifa_rows.drop_nulls("birth_date").rows_by_key("birth_date", named=True, include_key=True)
    found = {
        person["player_id"]: _best(person, by_birth[person["birth_date"]])
        for person in corpus.people.iter_rows(named=True)
        if person["birth_date"] in by_birth
    }
    found |= {ours: _as_told(theirs, fifa_rows) for ours, theirs in settled.items()}
    pairs = [(ours, link["fifa_id"]) for ours, link in found.items() if link["status"] == "linked"]
    rated = pl.DataFrame(pairs, dict.fromkeys(("player_id", "fifa_id"), TEXT), orient="row").join(
        fifa_rows, on="fifa_id"
    )
    return FIFA_RATINGS.conform(rated.with_columns(date=pl.date(1999 + pl.col("edition"), 10, 1))).sort(pl.all())


def _one_per_edition(fifa_rows: pl.DataFrame) -> pl.DataFrame:
    return fifa_rows.sort(pl.all()).unique(["fifa_id", "edition"], keep="first", maintain_order=True)


def _settled(links: pl.DataFrame, overrides: pl.DataFrame) -> dict[str, str | None]:
    same = same_as(links, "player")
    return {same.get(ours, ours): theirs for ours, theirs in overrides_of(overrides, "fifa")}


def _as_told(told: str | None, fifa_rows: pl.DataFrame) -> Person:
    fifa_id = told and "fifa:" + told.removeprefix("fifa:")
    names = fifa_rows.filter(pl.col("fifa_id").eq_missing(fifa_id))["name"]
    status = "linked" if len(names) else "not found"
    return {"status": status, "fifa_id": fifa_id, "fifa_name": names.first(), "evidence": "links.csv"}


def _best(person: Person, candidates: list[Person]) -> Person:
    """Firm is the birth date with the name, or with half the name and the nationality."""
    scored = {entry["fifa_id"]: (*_agreement(person, entry), entry) for entry in candidates}
    ranked = sorted(scored.values(), key=lambda each: -each[0])
    if not ranked or ranked[0][0] < WORTH_LISTING:
        return {"status": "not found"}
    score, evidence, entry = ranked[0]
    is_firm = score >= FIRM and (len(ranked) == 1 or ranked[1][0] < score)
    status = "linked" if is_firm else "doubtful"
    return {"status": status, "fifa_id": entry["fifa_id"], "fifa_name": entry["name"], "evidence": evidence}


def _agreement(person: Person, entry: Person) -> tuple[float, str]:
    name = person_likeness((person["name"], person["full_name"]), (entry["name"], entry["full_name"]))
    is_born = person["birth_date"] is not None and person["birth_date"] == entry["birth_date"]
    is_compatriot = bool(person["nationality"]) and fold(person["nationality"]) == fold(entry["nationality"] or "")
    points = {
        "name" if name == 1 else "part of the name": 2 * name,
        "birth date": 1.5 * is_born,
        "nationality": 0.5 * is_compatriot,
    }
    return sum(points.values()), ", ".join(what for what, earned in points.items() if earned)
