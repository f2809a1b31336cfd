"""ESPN's match summaries and scoreboards, as its site gives them and as soccerdata caches them."""

import re
from typing import NamedTuple

from pm_pipeline.feeds.parsing.builder import Team
from pm_pipeline.feeds.parsing.competitions import is_on_neutral_ground, kind_of, season_of
from pm_pipeline.feeds.parsing.documents import read_json
from pm_pipeline.feeds.parsing.reports import ReportBuilder
from pm_pipeline.feeds.provider import Delivery, Label, Provider, group_by_key
from pm_pipeline.feeds.providers.espn.layout import Fixture, League, Outline, Scoreboard, Season, Summary
from pm_pipeline.feeds.providers.espn.play import add_play
from pm_pipeline.feeds.schema import SIDES, Feed
from pm_pipeline.feeds.source import SourceFile

COUNTRIES = {
    "arg": "Argentina", "aus": "Australia", "aut": "Austria", "bel": "Belgium", "bra": "Brazil", "chi": "Chile",
    "chn": "China", "col": "Colombia", "cze": "Czech Republic", "den": "Denmark", "ecu": "Ecuador", "eng": "England",
    "esp": "Spain", "fra": "France", "ger": "Germany", "gre": "Greece", "ind": "India", "irl": "Ireland",
    "ita": "Italy", "jpn": "Japan", "ksa": "Saudi Arabia", "mex": "Mexico", "ned": "Netherlands", "nor": "Norway",
    "par": "Paraguay", "per": "Peru", "por": "Portugal", "rou": "Romania", "rsa": "South Africa", "rus": "Russia",
    "sco": "Scotland", "sui": "Switzerland", "swe": "Sweden", "tur": "Turkey", "uru": "Uruguay",
    "usa": "United States", "wal": "Wales",
}  # fmt: skip


class Listing(NamedTuple):
    fixture: Fixture
    league: League
    season: Season
    file: SourceFile
    is_summary: bool

    @property
    def freshness(self) -> tuple[object, ...]:
        """A cache holds a match as it stood at several times."""
        fixture = self.fixture
        return fixture.is_finished, self.is_summary and fixture.is_finished, not fixture.is_put_off, fixture.day


def recognise(file: SourceFile, head: str) -> Label | None:
    if re.match(r'\s*\{\s*"(boxscore|header|rosters)"', head) and re.search('"(boxscore|homeAway)"', head):
        role = "summaries"
    elif re.match(r'\s*\{\s*"(leagues|day|events)"', head) and re.search('"(calendar\\w*|homeAway|slug)"', head):
        role = "scoreboards"
    else:
        return None
    listed = _listed(file, role)
    return Label(role, f"{listed[0].league.name} {listed[0].season.year}" if listed else "")


def _listed(file: SourceFile, role: str) -> list[Listing]:
    if role == "summaries":
        header = read_json(file, Outline).header
        return [Listing(header.competitions[0], header.league, header.season, file, True)]
    board = read_json(file, Scoreboard)
    league = board.leagues[0]
    return [Listing(each.competitions[0], league, each.season, file, False) for each in board.listed]


def read(delivery: Delivery) -> Feed:
    """One league's season."""
    feed = ReportBuilder()
    listed = [each for role, files in delivery.items() for file in files for each in _listed(file, role)]
    if not listed:
        return feed.build()
    league, kind = listed[0].league, _kind(listed)
    if (tier := re.fullmatch(r"([a-z]{3})\.([1-9])", league.slug)) and tier[1] in COUNTRIES:
        feed.league(league.name, COUNTRIES[tier[1]], int(tier[2]))
    named = (season for each in listed for season in (each.season, each.league.season) if season)
    spans = {season.spans_two_years for season in named} - {None}
    days = [each.fixture.day for each in listed]
    latest = {each.fixture.id: each for each in sorted(listed, key=lambda each: each.freshness)}
    for fixture, _, season, file, is_summary in latest.values():
        if "CANCEL" in fixture.status.type.name:
            continue
        is_here, sides = is_summary and fixture.is_finished, {str(each.home_away): each for each in fixture.competitors}
        home, away = (
            Team(each.team.id, each.team.display_name, each.score if is_here else None)
            for each in map(sides.__getitem__, SIDES)
        )
        feed.match(
            *(fixture.id, file, league.name, home, away),
            season=season_of(season.year, days, kind, any(spans) if spans else None),
            date=fixture.day,
            kind=kind,
            is_neutral=fixture.neutral_site
            or is_on_neutral_ground(league.name)
            or (fixture.is_final and kind == "cup"),
        )
        if is_here:
            with feed.rejecting():
                add_play(feed, file, read_json(file, Summary))
    return feed.build()


def _kind(listed: list[Listing]) -> str:
    league = listed[0].league
    if re.fullmatch(r"[a-z]{3}(\.w)?\.\d+", league.slug):
        return "league"
    kind = kind_of(league.name)
    return "cup" if kind == "league" and any(each.league.is_tournament for each in listed) else kind


PROVIDER = Provider("espn", recognise, group_by_key, read)
