"""Feeds that share no match still share squads: a club is known by its players, and a player by their club."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

import polars as pl

from pm_pipeline.feeds.schema import FEED, feed_in
from pm_pipeline.linking.clusters import Link, feed_of
from pm_pipeline.names import fold
from pm_pipeline.similarity import person_likeness, words
from pm_pipeline.stints.corpus import Corpus
from pm_pipeline.table import TEXT

LONGEST_GAP = pl.duration(days=450)  # between their last day at a club in one feed and their first in another
FEWEST_TEAM_MATES, FEWEST_FOR_ONE_CLUB = 5, 8
MISTYPED_BIRTH_DAYS, FIRST_TEAM_AGE = 400, "17y"
PAIR, CLUBS = ["player_id", "player_id_other"], ["team_id", "team_id_other"]


def spells_at_clubs(corpus: Corpus, memberships: pl.DataFrame) -> pl.DataFrame:
    """`MEMBERSHIPS` with `feed`, and the day on which the player was last `seen` to play there, if ever."""
    played = corpus.appearances_with("team_id", "date")
    spells = pl.concat(
        [played.select("player_id", "team_id", first="date", until="date", seen="date"), memberships], how="diagonal"
    )
    return (
        spells.group_by("player_id", "team_id")
        .agg(pl.col("first").min(), pl.col("until", "seen").max())
        .with_columns(feed_in("player_id"))
    )


def alike_squads(people: pl.DataFrame, spells: pl.DataFrame, known: Iterable[Link]) -> pl.DataFrame:
    """Two feeds' clubs, each of which has more of its players' names in the other than in any: `CLUBS` and `shared`."""
    names = _keyed(people, lambda *names: {fold(name) for name in names if name})
    linked = pl.DataFrame([sorted(link[:2]) for link in known], dict.fromkeys(PAIR, TEXT), orient="row")
    pairs = pl.concat([_across_feeds(names, "key").select(PAIR), linked]).unique()
    votes = (
        _side_by_side(pairs.join(spells, on="player_id"), spells, "player_id")
        .group_by(*CLUBS, "feed", "feed_other")
        .agg(shared=pl.col("player_id").n_unique())
        .filter(pl.col("shared") >= FEWEST_TEAM_MATES)
    )
    is_best = (
        pl.col("shared").rank("max", descending=True).over(club, feed) == 1
        for club, feed in (("team_id", "feed_other"), ("team_id_other", "feed"))
    )
    return votes.filter(is_best).select(*CLUBS, "shared").sort(pl.all())


def by_club(people: pl.DataFrame, spells: pl.DataFrame, squads: pl.DataFrame) -> Iterator[Link]:
    """Players of the same club whose names are alike, where nobody else's is as much so. The surest come first."""
    members = spells.filter(pl.col("team_id").is_in(pl.concat(squads[each] for each in CLUBS).implode()))
    people = people.join(members, on="player_id", how="semi")
    members = members.join(
        _keyed(people, lambda *names: words(*names) | {fold(names[0] or "")} - {""}), on=["player_id", "feed"]
    )
    members = members.join(people.select("player_id", "birth_date"), on="player_id").with_columns(
        first=pl.max_horizontal("first", pl.col("birth_date").dt.offset_by(FIRST_TEAM_AGE))
    )
    pairs = _side_by_side(members.join(squads, on="team_id").with_columns(key_other="key"), members, "team_id", "key")
    facts = people.select("player_id", "name", "full_name", "birth_date").rows_by_key("player_id", unique=True)
    sureness = {(a, b): _sureness(facts[a], facts[b]) for a, b in pairs.select(PAIR).unique().rows()}
    taken: set[tuple[str, str]] = set()
    for level in sorted(set(sureness.values()) - {0}, reverse=True):
        ends = {
            pair: {(pair[0], feed_of(pair[1])), (pair[1], feed_of(pair[0]))}
            for pair, sure in sureness.items()
            if sure == level
        }
        free = {pair: both for pair, both in ends.items() if taken.isdisjoint(both)}
        rivals = Counter(end for both in free.values() for end in both)
        yield from (
            (*pair, "name and club") for pair, both in sorted(free.items()) if all(rivals[end] == 1 for end in both)
        )
        taken.update(rivals)


def _sureness(ours: tuple, theirs: tuple) -> int:
    """From two names and a birth date each. 0 is not at all."""
    days_apart = abs((ours[2] - theirs[2]).days) if ours[2] and theirs[2] else None
    if days_apart is not None and days_apart > MISTYPED_BIRTH_DAYS:
        return 0
    likeness = person_likeness(ours[:2], theirs[:2])
    is_exact = not {fold(name) for name in ours[:2] if name}.isdisjoint(fold(name or "") for name in theirs[:2])
    is_alike = person_likeness(ours[:1], theirs[:1]) == 1 and " " in ours[0] and " " in theirs[0]  # one word is too few
    return 3 * (days_apart == 0 and likeness > 0) + is_exact + (is_exact or is_alike)


def by_move(people: pl.DataFrame, spells: pl.DataFrame, squads: pl.DataFrame) -> Iterator[Link]:
    """A new face at a club that two feeds share, whose whole name only one player of each has.

    The other feed must have lost sight of that player shortly before, as when it ends at a summer's transfers.
    """
    names = _keyed(people, lambda name, _: {fold(name or "")} if " " in fold(name or "") else set())
    facts = people.select("player_id", "birth_date", is_keeper=pl.col("position") == "GK")
    careers = spells.group_by("player_id").agg(
        pl.col("first").min(), pl.col("until").max(), "team_id", seen=pl.col("seen").max()
    )
    rows = names.filter(pl.len().over("key", "feed") == 1).join(facts, on="player_id").join(careers, on="player_id")
    shared = pl.concat(
        [
            squads.select("team_id", feed_in("team_id_other")),
            squads.select("team_id_other", feed_in("team_id")).rename({"team_id_other": "team_id"}),
        ]
    )
    newcomers = (
        rows.drop_nulls("seen")
        .explode("team_id", empty_as_null=False)
        .join(shared.rename({"feed": "feed_other"}), on="team_id")
    )
    pairs = newcomers.join(rows, left_on=["key", "feed_other"], right_on=["key", "feed"], suffix="_other").filter(
        (pl.col("seen_other") < pl.col("first")).fill_null(True),
        pl.col("first") <= pl.col("until_other") + LONGEST_GAP,
        (pl.col("first") >= pl.col("birth_date_other").dt.offset_by(FIRST_TEAM_AGE)).fill_null(True),
        (pl.col("birth_date") == pl.col("birth_date_other")).fill_null(True),
        (pl.col("is_keeper") == pl.col("is_keeper_other")).fill_null(True),
    )
    yield from ((a, b, "a rare name, after a move") for a, b in pairs.select(PAIR).unique().sort(PAIR).rows())


def same_clubs(squads: pl.DataFrame, sides: pl.DataFrame) -> list[Link]:
    """Not a club and its reserves, who play in leagues in the same weeks, nor a club and a national team."""
    nations = sides.group_by("team_id").agg(is_nation=(pl.col("kind") == "international").all())
    weeks = sides.filter(kind="league").select("team_id", pl.col("date").dt.truncate("1w")).unique()
    at_once = squads.join(weeks, on="team_id").join(weeks, left_on=["team_id_other", "date"], right_on=weeks.columns)
    pairs = (
        squads.filter(pl.col("shared") >= FEWEST_FOR_ONE_CLUB)
        .join(at_once, on=CLUBS, how="anti")
        .join(nations, on="team_id")
        .join(nations, left_on=["team_id_other", "is_nation"], right_on=nations.columns)
    )
    return [(a, b, "the same players") for a, b in pairs.select(CLUBS).sort(CLUBS).rows()]


def same_leagues(sides: pl.DataFrame, clubs: Iterable[Link]) -> Iterator[Link]:
    """Two feeds' leagues that have mostly the same clubs, in one season or from one to the next."""
    members = sides.filter(kind="league").select("league", "team_id", FEED, year=pl.col("season").str.head(4).cast(int))
    members = members.unique().with_columns(size=pl.len().over("league", "feed", "year"))
    pairs = pl.DataFrame([link[:2] for link in clubs], dict.fromkeys(CLUBS, TEXT), orient="row").unique()
    shared = (
        pairs.join(members, on="team_id")
        .join(members, left_on="team_id_other", right_on="team_id", suffix="_other")
        .filter((pl.col("year") - pl.col("year_other")).abs() <= 1)
        .filter(2 * pl.len().over("league", "league_other", "year", "year_other") > pl.max_horizontal("^size.*$"))
    )
    yield from (
        (a, b, "the same clubs") for a, b in shared.select("league", "league_other").unique().sort(pl.all()).rows()
    )


def _keyed(people: pl.DataFrame, keys_of: Callable[[str | None, str | None], set[str]]) -> pl.DataFrame:
    rows = [
        (an_id, key)
        for an_id, *names in people.select("player_id", "name", "full_name").rows()
        for key in keys_of(*names)
    ]
    return pl.DataFrame(rows, {"player_id": TEXT, "key": TEXT}, orient="row").with_columns(feed_in("player_id"))


def _across_feeds(rows: pl.DataFrame, key: str) -> pl.DataFrame:
    rows = rows.filter(pl.col("feed").n_unique().over(key) > 1)
    return rows.join(rows, on=key, suffix="_other").filter(pl.col("feed") < pl.col("feed_other"))


def _side_by_side(rows: pl.DataFrame, spells: pl.DataFrame, *keys: str) -> pl.DataFrame:
    """Each row with the other feed's spells that it names, if the two can be one spell."""
    pairs = rows.join(spells.select(pl.all().name.suffix("_other")), on=[f"{key}_other" for key in keys])
    return pairs.filter(
        (pl.col(first) <= pl.col(until) + LONGEST_GAP).fill_null(True)
        for first, until in (("first", "until_other"), ("first_other", "until"))
    )
