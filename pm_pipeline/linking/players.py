"""Evidence that two feeds' players are one person. A name alone is never enough."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache

import polars as pl

from pm_pipeline.feeds.schema import feed_in
from pm_pipeline.linking.clusters import Link, feed_of
from pm_pipeline.similarity import person_likeness
from pm_pipeline.stints.corpus import Corpus

FEWEST_VOTES_WITHOUT_NAME = 3
SHARE_OF_MATCHES = 0.6


def by_lineups(corpus: Corpus, duplicates: pl.DataFrame) -> Iterator[Link]:
    """Players who keep taking the same place in two feeds' versions of the same matches."""
    names = {row[0]: row[1:] for row in corpus.people.select("player_id", "name", "full_name").iter_rows()}
    duplicated = pl.concat([duplicates["match_id"], duplicates["match_id_other"]]).implode()
    places: dict[tuple[str, str, bool], list[str]] = defaultdict(list)
    for match_id, side, first_stint, player_id in (
        corpus.appearances.filter(pl.col("match_id").is_in(duplicated))
        .select("match_id", "side", "first_stint", "player_id")
        .iter_rows()
    ):
        places[match_id, side, first_stint == 1].append(player_id)

    @cache
    def likeness(ours: str, theirs: str) -> float:
        return person_likeness(names.get(ours, ()), names.get(theirs, ()))

    votes: Counter[tuple[str, str]] = Counter()
    chances: Counter[tuple[str, str]] = Counter()
    for match_id, side, other_id, other_side in duplicates.iter_rows():
        for is_starter in (True, False):
            ours, theirs = places[match_id, side, is_starter], places[other_id, other_side, is_starter]
            votes.update(_pair_off({(a, b): likeness(a, b) for a in ours for b in theirs}))
            chances.update([(a, feed_of(other_id)) for a in ours] + [(b, feed_of(match_id)) for b in theirs])
    for (a, b), count in sorted(votes.items(), key=lambda vote: (-vote[1], vote[0])):
        is_steady = count >= SHARE_OF_MATCHES * max(chances[a, feed_of(b)], chances[b, feed_of(a)])
        if is_steady and (likeness(a, b) >= 0.5 or count >= FEWEST_VOTES_WITHOUT_NAME):
            yield a, b, f"the same place in {count} line-ups"


def _pair_off(likeness: dict[tuple[str, str], float]) -> list[tuple[str, str]]:
    """Take pairs that are each other's single best, until none is left; the last two pair by elimination."""
    pairs = []
    while found := [
        (a, b)
        for (a, b), score in likeness.items()
        if (score > 0 or len(likeness) == 1)
        and all(other < score for (c, d), other in likeness.items() if (a == c) != (b == d))
    ]:
        pairs += found
        taken = {player for pair in found for player in pair}
        likeness = {pair: score for pair, score in likeness.items() if taken.isdisjoint(pair)}
    return pairs


def by_birth_date(people: pl.DataFrame) -> Iterator[Link]:
    born = people.drop_nulls("birth_date").select("player_id", "birth_date", "name", "full_name", feed_in("player_id"))
    born = born.filter(pl.col("feed").n_unique().over("birth_date") > 1)
    pairs = born.join(born, on="birth_date").filter(pl.col("feed") < pl.col("feed_right")).sort(pl.all())
    columns = ("player_id", "player_id_right", "name", "full_name", "name_right", "full_name_right")
    alike = [(a, b) for a, b, *names in pairs.select(columns).iter_rows() if person_likeness(names[:2], names[2:]) == 1]
    rivals = Counter(key for a, b in alike for key in ((a, feed_of(b)), (b, feed_of(a))))
    for a, b in alike:
        if rivals[a, feed_of(b)] == rivals[b, feed_of(a)] == 1:  # twins can share a birthday and an initial
            yield a, b, "birth date and name"
