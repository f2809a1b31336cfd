"""From pairs of ids that are the same to one id for each thing."""

from collections.abc import Callable, Iterable
from typing import Any

import polars as pl

Link = tuple[str, str, str]  # two ids and the evidence


def feed_of(an_id: str) -> str:
    return an_id.partition(":")[0]


def same_as(links: pl.DataFrame, kind: str) -> dict[str, str]:
    return dict(links.filter(pl.col("kind") == kind).select("id", "same_as").iter_rows())


def resolve(
    found: Iterable[Link],
    overrides: Iterable[tuple[str, str | None]],
    preference: Callable[[str], Any],
    one_per_feed: bool = False,
) -> dict[str, tuple[str, str]]:
    """Map each id to the most preferred of its cluster, with the evidence. Earlier links win.

    An override takes its id out of what was `found`. With `one_per_feed`, only an override can join
    two ids of the same feed: a provider knows its own players apart.
    """
    overrides = list(overrides)
    settled = {an_id for an_id, _ in overrides}
    clusters: dict[str, set[str]] = {}
    evidence: dict[str, str] = {}

    def join(a: str, b: str, why: str, is_checked: bool) -> None:
        ours, theirs = clusters.get(a, {a}), clusters.get(b, {b})
        if not (is_checked and set(map(feed_of, ours)) & set(map(feed_of, theirs))):
            merged = ours | theirs
            clusters.update(dict.fromkeys(merged, merged))
            evidence.update({an_id: evidence.get(an_id, why) for an_id in (a, b)})

    for an_id, other in overrides:
        if other:
            join(an_id, other, "links.csv", is_checked=False)
    for a, b, why in found:
        if settled.isdisjoint((a, b)):
            join(a, b, why, one_per_feed)
    chosen = {an_id: min(cluster, key=lambda each: (preference(each), each)) for an_id, cluster in clusters.items()}
    return {an_id: (best, evidence[an_id]) for an_id, best in chosen.items() if best != an_id}
