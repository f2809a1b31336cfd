"""StatsBomb: a matches file for each season, and an events and a line-ups file for each match."""

import datetime as dt

from msgspec import Raw, Struct, field

from pm_pipeline.errors import StrayFileError
from pm_pipeline.feeds import vocabulary
from pm_pipeline.feeds.parsing.builder import FeedBuilder, Team, Touch
from pm_pipeline.feeds.parsing.buildup import LOOK_BACK, Action, describe_buildup
from pm_pipeline.feeds.parsing.competitions import kind_of
from pm_pipeline.feeds.parsing.documents import Goals, decode_records, read_json, read_records
from pm_pipeline.feeds.provider import Delivery, Label, Provider, group_under_season
from pm_pipeline.feeds.schema import PARTS, PERIOD_MINUTES, Feed
from pm_pipeline.feeds.source import SourceFile
from pm_pipeline.feeds.tabular import cells

PITCH_LENGTH, PITCH_WIDTH = 120, 80
BREAK_SECONDS = 5  # a change made in the break can be stamped just after the restart
DISMISSALS = ("Red Card", "Second Yellow")
SHOT_TYPES = {"Penalty": "penalty", "Free Kick": "free_kick"}
RESTARTS = {"Corner": "corner", "Free Kick": "set_piece"}
ACTION_KINDS = {
    "Pass": "pass",
    "Dribble": "dribble",
    "Duel": "duel",
    "Shot": "rebound",
    **dict.fromkeys(("Interception", "Clearance", "Miscontrol", "Dispossessed"), "recovery"),
}


class Named(Struct, gc=False):
    id: int = 0
    name: str = ""


class Starter(Struct):
    player: Named
    position: Named


class Detail(Struct, gc=False):
    """The fields that we allow ourselves from the block that each type of event has."""

    type: Named | None = None
    body_part: Named | None = None
    height: Named | None = None
    technique: Named | None = None
    outcome: Named | None = None
    card: Named | None = None
    replacement: Named | None = None
    cross: bool = False
    through_ball: bool = False
    permanent: bool = False
    statsbomb_xg: float | None = None
    lineup: tuple[Starter, ...] = ()


class Event(Struct, gc=False):
    index: int
    period: int
    timestamp: dt.time
    type: Named
    team: Named
    player: Named | None = None
    position: Named | None = None
    play_pattern: Named | None = None
    location: tuple[float, ...] = ()
    tactics: Detail | None = None
    shot: Detail | None = None
    pass_: Detail | None = field(default=None, name="pass")
    substitution: Detail | None = None
    player_off: Detail | None = None
    foul_committed: Detail | None = None
    bad_behaviour: Detail | None = None

    @property
    def time(self) -> tuple[int, float]:
        stamp = self.timestamp
        return self.period, 3600 * stamp.hour + 60 * stamp.minute + stamp.second + stamp.microsecond / 1e6

    @property
    def player_id(self) -> str | None:
        return str(self.player.id) if self.player else None


class Competition(Struct):
    competition_name: str
    country_name: str = ""


class Season(Struct):
    season_name: str

    def __post_init__(self) -> None:
        self.season_name = cells.season(self.season_name)  # msgspec reports a ValueError with its place


class Home(Struct):
    home_team_id: int
    home_team_name: str


class Away(Struct):
    away_team_id: int
    away_team_name: str


class Match(Struct):
    match_id: int
    match_date: dt.date
    competition: Competition
    season: Season
    home_team: Home
    away_team: Away
    home_score: Goals | None = None
    away_score: Goals | None = None
    neutral_ground: bool | None = None
    competition_stage: Named | None = None


class Player(Struct):
    player_id: int
    player_name: str
    player_nickname: str | None = None
    birth_date: dt.date | None = None
    country: Named | None = None


class Squad(Struct):
    lineup: list[Raw]


def recognise(file: SourceFile, head: str) -> Label | None:
    if '"match_date"' in head and '"home_team_id"' in head:
        return Label("season", " ".join(str(match.match_id) for match in read_records(file, Match).sound))
    if '"possession_team"' in head:
        return Label("events", file.number)
    if '"lineup"' in head and '"player_nickname"' in head:
        return Label("lineups", file.number)
    return None


def read(delivery: Delivery) -> Feed:
    if "season" not in delivery:
        raise StrayFileError(f"{delivery['events'][0]}: no StatsBomb matches file lists the match that its name gives")
    listing, feed = delivery["season"][0], FeedBuilder()
    matches = read_records(listing, Match)
    if "events" not in delivery:
        feed.notes += matches.notes
        for match in matches.sound:
            _add_match(feed, match, listing, None)
        return feed.build()
    file = delivery["events"][0]
    match = {str(match.match_id): match for match in matches.sound}[file.number]
    _add_match(feed, match, listing, file)
    sides, names = {match.home_team.home_team_id: "home", match.away_team.away_team_id: "away"}, {}
    with feed.rejecting():
        events = sorted(read_json(file, list[Event]), key=lambda event: event.index)
        names = _add_play(feed, [e for e in events if e.period in PERIOD_MINUTES and e.team.id in sides], sides)
    for lineups in delivery.get("lineups", []):
        texts = [text for squad in read_json(lineups, list[Squad]) for text in squad.lineup]
        players = decode_records(lineups, texts, Player)
        feed.notes += players.notes
        for player in players.sound:
            names.pop(player.player_id, None)
            feed.person(
                str(player.player_id),
                name=player.player_nickname or player.player_name,
                full_name=player.player_name,
                birth_date=player.birth_date,
                nationality=player.country.name if player.country else None,
            )
    for player_id, name in names.items():
        feed.person(str(player_id), name=name, full_name=name)
    return feed.build()


def _add_match(feed: FeedBuilder, match: Match, listing: SourceFile, events: SourceFile | None) -> None:
    league = match.competition.competition_name
    columns: dict[str, object] = {"season": match.season.season_name, "date": match.match_date}
    if match.neutral_ground is not None:
        columns["is_neutral"] = match.neutral_ground
    elif kind_of(league) == "cup" and _name(match.competition_stage) == "Final":
        columns["is_neutral"] = True
    if kind_of(league) == "league":
        league = f"{match.competition.country_name} {league}".strip()
    if events:
        columns |= dict.fromkeys((f"{part}_file" for part in PARTS), str(events))
    home = Team(match.home_team.home_team_id, match.home_team.home_team_name, match.home_score if events else None)
    away = Team(match.away_team.away_team_id, match.away_team.away_team_name, match.away_score if events else None)
    feed.match(match.match_id, listing, league, home, away, **columns)


def _add_play(feed: FeedBuilder, events: list[Event], sides: dict[int, str]) -> dict[int, str]:
    """Returns the names of those who played."""
    names: dict[int, str] = {}
    gone = set()
    actions: list[Event] = []
    for period, seconds in dict(event.time for event in events if event.type.name == "Half End").items():
        feed.period(period, seconds)
    for event in events:
        kind, side = event.type.name, sides[event.team.id]
        if kind == "Starting XI" and event.tactics:
            for starter in event.tactics.lineup:
                feed.lineup(side, str(starter.player.id), True, _position(starter.position))
                names[starter.player.id] = starter.player.name
        elif kind == "Substitution" and event.substitution and (entrant := event.substitution.replacement):
            period, second = event.time
            second = 0.0 if second <= BREAK_SECONDS else second
            if event.player_id not in gone:
                feed.event("off", period, second, side, event.player_id)
            feed.event("on", period, second, side, str(entrant.id))
            feed.lineup(side, str(entrant.id), False, _position(event.position))
            names[entrant.id] = entrant.name
        elif kind == "Player Off" and event.player_off and event.player_off.permanent and event.player_id not in gone:
            feed.event("retired", *event.time, side, event.player_id)
            gone.add(event.player_id)
        elif kind == "Own Goal Against":
            feed.event("own_goal", *event.time, side, event.player_id)
        elif (offence := event.foul_committed or event.bad_behaviour) and _name(offence.card) in DISMISSALS:
            feed.event("red_card", *event.time, side, event.player_id)
            gone.add(event.player_id)
        elif kind in ACTION_KINDS and len(event.location) >= 2:
            if event.shot:
                _add_shot(feed, event, event.shot, [_action(each, sides) for each in actions[-LOOK_BACK:]], sides)
            actions.append(event)
    feed.touches(Touch(*event.time, sides[event.team.id], str(event.player.id)) for event in actions if event.player)
    return names


def _add_shot(feed: FeedBuilder, event: Event, shot: Detail, earlier: list[Action], sides: dict[int, str]) -> None:
    is_goal = _name(shot.outcome) == "Goal"
    if is_goal:
        feed.event("goal", *event.time, sides[event.team.id], event.player_id)
    is_counter = _name(event.play_pattern) == "From Counter"
    feed.shot(
        **describe_buildup(earlier, _action(event, sides)) | ({"situation": "counter"} if is_counter else {}),
        shot_type=SHOT_TYPES.get(_name(shot.type), "header" if _name(shot.body_part) == "Head" else "open_play"),
        is_goal=is_goal,
        provider_xg=shot.statsbomb_xg,
    )


def _action(event: Event, sides: dict[int, str]) -> Action:
    kind, restart = ACTION_KINDS[event.type.name], None
    if ball := event.pass_:
        restart = RESTARTS.get(_name(ball.type))
        if ball.through_ball or _name(ball.technique) == "Through Ball":
            kind = "through_ball"
        elif ball.cross or restart == "corner":
            kind = "cross"
        elif _name(ball.height) == "High Pass":
            kind = "high_ball"
    x, y = event.location[0] / PITCH_LENGTH, event.location[1] / PITCH_WIDTH
    return Action(*event.time, sides[event.team.id], x, y, kind, event.player_id, restart)


def _name(named: Named | None) -> str:
    return named.name if named else ""


def _position(position: Named | None) -> str | None:
    return vocabulary.position(_name(position))


PROVIDER = Provider("statsbomb", recognise, group_under_season, read)
