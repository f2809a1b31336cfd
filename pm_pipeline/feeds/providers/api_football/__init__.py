"""API-Football's answers for fixtures and players."""

import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec import Raw

from pm_pipeline.feeds.parsing.builder import Team
from pm_pipeline.feeds.parsing.competitions import is_on_neutral_ground, kind_of, season_of
from pm_pipeline.feeds.parsing.documents import decode_json, decode_records, read_json
from pm_pipeline.feeds.parsing.reports import ReportBuilder
from pm_pipeline.feeds.provider import Delivery, Label, Provider, group_by_key
from pm_pipeline.feeds.providers.api_football.layout import (
    AWARDED,
    CANCELLED,
    Answer,
    Entry,
    League,
    Listed,
    Person,
    Play,
)
from pm_pipeline.feeds.providers.api_football.play import add_play
from pm_pipeline.feeds.schema import Feed
from pm_pipeline.feeds.source import SourceFile


def recognise(file: SourceFile, head: str) -> Label | None:
    """A season's files are read together, since only all its dates show whether it runs over the new year."""
    if not (re.match(r"\s*\{", head) and re.search(r'"get"\s*:\s*"', head) and '"errors"' in head):
        return None
    answer = read_json(file, Answer[Raw])
    if answer.errors or answer.get not in ("fixtures", "players"):
        return Label("other", str(file))
    if answer.get == "players":
        return Label("players", str(file.location.parent))
    listed = decode_records(file, answer.response, Listed).sound
    seasons = {f"league {each.league.id} season {each.league.season}" for each in listed}
    return Label("fixtures", seasons.pop() if len(seasons) == 1 else str(file))


def read(delivery: Delivery) -> Feed:
    feed = ReportBuilder()
    for file in delivery.get("other", []):
        answer = read_json(file, Answer[Raw])
        what = "is API-Football's refusal of a request" if answer.errors else "holds neither fixtures nor players"
        feed.notes.append(f"{file}: {what}; it is left out")
    for file in delivery.get("players", []):
        _add_profiles(feed, file)
    found = [each for file in delivery.get("fixtures", []) for each in _fixtures(feed, file)]
    days = defaultdict(list)
    for listed, _, _ in found:
        days[listed.league.id, listed.league.season].append(listed.day)
    found.sort(key=lambda each: (each[0].is_finished, bool(each[0].lineups), each[0].lineups is not None, each[0].day))
    for listed, text, file in {each[0].fixture.id: each for each in found}.values():
        if (status := listed.fixture.status.short) == CANCELLED:
            continue
        league, is_here = listed.league, listed.is_finished and listed.lineups is not None
        name, kind = _name_and_kind(league)
        home, away = (
            Team(team.id or team.name or "", team.name or "", goals if is_here else None)
            for team, goals in ((listed.teams.home, listed.goals.home), (listed.teams.away, listed.goals.away))
        )
        feed.match(
            *(listed.fixture.id, file, name, home, away),
            season=season_of(league.season, days[league.id, league.season], kind),
            date=listed.day,
            kind=kind,
            is_neutral=is_on_neutral_ground(name) or (kind == "cup" and league.round == "Final"),
        )
        if status in AWARDED:
            feed.reject(file.bad_value("it was awarded, and not played out"))
        elif is_here:
            with feed.rejecting():
                add_play(feed, file, listed, decode_json(file, text, Play))
    return feed.build()


def _fixtures(feed: ReportBuilder, file: SourceFile) -> Iterator[tuple[Listed, Raw, SourceFile]]:
    texts = read_json(file, Answer[Raw]).response
    records = decode_records(file, texts, Listed)
    feed.notes += records.notes
    unsound = [text for text, _ in records.unsound]
    for listed, text in zip(records.sound, (text for text in texts if text not in unsound), strict=True):
        yield listed, text, file


def _name_and_kind(league: League) -> tuple[str, str]:
    kind = kind_of(league.name)
    if league.country == "World":
        return league.name, "cup" if kind == "league" else kind
    return f"{league.country.replace('-', ' ')} {league.name}", "league" if kind == "league" else "cup"


def _add_profiles(feed: ReportBuilder, file: SourceFile) -> None:
    records = decode_records(file, read_json(file, Answer[Raw]).response, Entry[Person])
    feed.notes += records.notes
    for person in (entry.player for entry in records.sound):
        feed.profile(
            str(person.id),
            name=person.name,
            full_name=" ".join(filter(None, (person.firstname, person.lastname))) or None,
            birth_date=person.birth and person.birth.date,
            nationality=person.nationality,
        )


PROVIDER = Provider("api-football", recognise, group_by_key, read)
