"""One id for each club. Its players tell: men and women can share a name, and one club can be spelled two ways."""

import datetime as dt
from dataclasses import dataclass

import polars as pl
from rapidfuzz import fuzz

from pm_pipeline.checks.findings import findings
from pm_pipeline.checks.people import SQUAD
from pm_pipeline.feeds.schema import REPAIRED, SIDES, sides_of
from pm_pipeline.names import fold

FEWEST_SHARED = 4  # players, for two squads to be one club's
MOST_STRAY_MATCHES, FEWEST_USUAL_MATCHES = 2, 5
MISSPELT = 80  # of 100, between two names of a league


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

    def shares_players_with(self, other: "Campaign") -> bool:
        return len(self.players & other.players) >= FEWEST_SHARED

    def rules_out(self, other: "Campaign") -> bool:
        is_meanwhile = self.season == other.season or (self.start <= other.end and other.start <= self.end)
        in_two_leagues = self.is_league and other.is_league and (is_meanwhile or fold(self.name) != fold(other.name))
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
    rows = rows.with_columns(spelling=pl.Series(map(fold, rows["team_id"]), dtype=pl.String))
    rows = rows.filter(pl.struct("league", "team_id").n_unique().over("spelling") > 1)
    rows = rows.join(squads.group_by(SQUAD).agg(players="own_id"), on=SQUAD).sort("start", *SQUAD)
    changes = []
    for group in rows.partition_by("spelling", include_key=False):
        campaigns = [
            Campaign(days=frozenset(row.pop("days")), players=frozenset(row.pop("players")), **row)
            for row in group.to_dicts()
        ]
        changes += [
            (each.league, each.season, each.team_id, own) for each, own in _own_ids(campaigns) if own != each.team_id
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


def back_in_their_leagues(matches: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A match between two clubs of one league, in mid-season, under a misspelling or under a league of other clubs."""
    league_season, club_season = ("league", "season"), ("team_id", "season")
    sides = sides_of(matches.filter(kind="league")).with_columns(
        played=pl.len().over(SQUAD),
        start=pl.col("date").min().over(league_season),
        end=pl.col("date").max().over(league_season),
    )
    homes = (
        sides.filter(pl.col("played") >= FEWEST_USUAL_MATCHES)
        .select(*club_season, "start", "end", usual="league")
        .unique()
    )
    strays = (
        sides.with_columns(is_established=pl.col("played").median().over(league_season) >= FEWEST_USUAL_MATCHES)
        .filter(pl.col("played") <= MOST_STRAY_MATCHES)
        .drop("start", "end")
        .join(homes, on=club_season)
        .filter(pl.col("date").is_between("start", "end"))
        .filter((pl.len().over("match_id") == 2) & (pl.col("side").n_unique().over("match_id", "usual") == 2))
        .unique("match_id")
    )
    is_misspelt = [fuzz.ratio(fold(a), fold(b)) >= MISSPELT for a, b in strays.select("league", "usual").rows()]
    strays = strays.filter(pl.col("is_established") | pl.Series(is_misspelt, dtype=pl.Boolean))
    reason = pl.format("it is listed in {}, but both clubs are playing in {}", "league", "usual")
    mended = matches.join(strays.select("match_id", "usual"), on="match_id", how="left")
    return mended.with_columns(league=pl.coalesce("usual", "league")).drop("usual"), findings(
        strays, matches, REPAIRED, reason
    )
