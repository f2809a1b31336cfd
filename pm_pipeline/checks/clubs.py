"""One id for each club. Its players tell: men and women can share a name, and one club can be spelled two ways."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations, groupby

import polars as pl
from rapidfuzz import fuzz
from scipy.cluster.hierarchy import DisjointSet

from pm_pipeline.checks.findings import findings
from pm_pipeline.checks.people import FEWEST_STRANGERS, SHARE_OF_STRANGERS, SQUAD
from pm_pipeline.feeds.schema import REPAIRED, SIDES, sides_of
from pm_pipeline.names import fold

FEWEST_SHARED = 4  # players, for two squads to be one club's
FEWEST_IF_RENAMED, SHARE_IF_RENAMED = 9, 0.6
MISSPELT = 80  # of 100, between two names


@dataclass(frozen=True)
class Campaign:
    """An id's matches in one league-season."""

    league: str
    season: str
    team_id: str
    name: str
    is_league: bool
    start: dt.date  # of the league-season
    end: dt.date
    days: frozenset[dt.date]
    players: frozenset[str]

    @property
    def is_a_mixture(self) -> bool:
        """It has too many players for one club, as a placeholder such as TBD does."""
        return len(self.players) > min(18 + 6 * (len(self.days) - 1), 60)

    def shares_players_with(self, other: "Campaign") -> bool:
        return len(self.players & other.players) >= FEWEST_SHARED

    def is_renamed_as(self, other: "Campaign", everyone: list["Campaign"]) -> bool:
        """In one season, nearly the same squad says so. From one to another, the name must be alike too."""
        if self.team_id == other.team_id or self.is_a_mixture or other.is_a_mixture:
            return False
        ours, theirs = (
            {day for each in everyone if each.team_id == one.team_id for day in each.days} for one in (self, other)
        )
        if self.season != other.season:
            return ours.isdisjoint(theirs) and fuzz.token_set_ratio(fold(self.name), fold(other.name)) >= MISSPELT
        smaller = min(len(self.players), len(other.players))
        return ours.isdisjoint(theirs) and len(self.players & other.players) >= SHARE_IF_RENAMED * smaller

    def rules_out(self, other: "Campaign") -> bool:
        is_meanwhile = self.season == other.season or (self.start <= other.end and other.start <= self.end)
        is_named_apart = self.team_id == other.team_id and fold(self.name) != fold(other.name)
        in_two_leagues = self.is_league and other.is_league and (is_meanwhile or is_named_apart)
        return self.league != other.league and (in_two_leagues or not self.days.isdisjoint(other.days))


def one_id_each(matches: pl.DataFrame, squads: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The matches with their clubs' ids mended, and findings. `squads` has each player's `own_id`."""
    sides = sides_of(matches).with_columns(
        start=pl.col("date").min().over("league", "season"), end=pl.col("date").max().over("league", "season")
    )
    is_league = (pl.col("kind") == "league").all()
    rows = sides.group_by(SQUAD).agg(
        pl.col("start", "end").first(), name=pl.col("team").min(), is_league=is_league, days="date"
    )
    rows = rows.join(squads.group_by(SQUAD).agg(players="own_id"), on=SQUAD).sort("start", *SQUAD)
    listed = [
        Campaign(days=frozenset(row.pop("days")), players=frozenset(row.pop("players")), **row)
        for row in rows.to_dicts()
    ]
    campaigns = list(_where_ids_start_again(listed))
    own_ids = {campaign: own_id for group in _alike(campaigns) for campaign, own_id in _own_ids(group)}
    changes = [
        (each.league, each.season, each.team_id, own_ids[campaign])
        for each, campaign in zip(listed, campaigns, strict=True)
        if own_ids[campaign] != each.team_id
    ]
    changed = pl.DataFrame(changes, dict.fromkeys([*SQUAD, "own_id"], pl.String), orient="row")
    firsts = sides.join(changed, on=SQUAD).sort("date", "match_id").unique(["team_id", "own_id"], keep="first")
    reason = pl.format("to go by its players, the club {} is here {}", "team_id", "own_id")
    found = findings(firsts, matches, REPAIRED, reason)
    for side in SIDES if changes else ():
        column = f"{side}_team_id"
        matches = matches.join(changed.rename({"team_id": column}), on=["league", "season", column], how="left")
        matches = matches.with_columns(pl.coalesce("own_id", column).alias(column)).drop("own_id")
    return matches, found


def _where_ids_start_again(campaigns: list[Campaign]) -> Iterator[Campaign]:
    """If most of a league-season's known ids had other names and other players before, its clubs go by their names."""
    holders: dict[str, Campaign] = {}
    ids_by_name: dict[tuple[str, str], str] = {}
    for _, group in groupby(campaigns, lambda each: (each.league, each.season)):
        clubs = list(group)
        known = [(each, holders[each.team_id]) for each in clubs if each.team_id in holders]
        strangers = sum(fold(a.name) != fold(b.name) and not a.shares_players_with(b) for a, b in known)
        for each in clubs:
            feed = each.team_id.partition(":")[0]
            if strangers >= max(FEWEST_STRANGERS, SHARE_OF_STRANGERS * len(known)):
                each = replace(each, team_id=ids_by_name.get((feed, each.name), f"{feed}:{each.name}"))
            holders[each.team_id], ids_by_name[feed, each.name] = each, each.team_id
            yield each


def _alike(campaigns: list[Campaign]) -> list[list[Campaign]]:
    """Those whose ids may be one club's: they differ only in accents, or go with one squad in one league."""
    spellings = DisjointSet(fold(each.team_id) for each in campaigns)
    by_player = defaultdict(list)
    for number, each in enumerate(campaigns):
        for player in each.players:
            by_player[each.league, player].append(number)
    for (first, second), shared in Counter(
        pair for each in by_player.values() for pair in combinations(each, 2)
    ).items():
        if shared >= FEWEST_IF_RENAMED and (a := campaigns[first]).is_renamed_as(b := campaigns[second], campaigns):
            spellings.merge(fold(a.team_id), fold(b.team_id))
    groups = defaultdict(list)
    for each in campaigns:
        groups[spellings[fold(each.team_id)]].append(each)
    return list(groups.values())


def _own_ids(campaigns: list[Campaign]) -> list[tuple[Campaign, str]]:
    """Campaigns that share players are one club's. Others with one id are too, unless no club could play both."""
    lineages: list[list[Campaign]] = []
    for campaign in campaigns:
        joined = [lineage for lineage in lineages if any(map(campaign.shares_players_with, lineage))]
        lineages = [lineage for lineage in lineages if lineage not in joined]
        lineages.append([*(each for lineage in joined for each in lineage), campaign])
    clubs: list[tuple[str, list[Campaign]]] = []
    for lineage in sorted(lineages, key=lambda lineage: min(map(campaigns.index, lineage))):
        ids = sorted({each.team_id for each in lineage})
        usual = max(ids, key=lambda team_id: sum(len(each.days) for each in lineage if each.team_id == team_id))
        namesakes = [(own_id, club) for own_id, club in clubs if any(each.team_id in ids for each in club)]
        possible = [club for _, club in namesakes if not any(a.rules_out(b) for a in lineage for b in club)]
        if possible:
            max(possible, key=lambda club: any(a.league == b.league for a in lineage for b in club)).extend(lineage)
        else:
            clubs.append((f"{usual}@{lineage[0].league}" if namesakes else usual, lineage))
    return [(campaign, own_id) for own_id, club in clubs for campaign in club]
