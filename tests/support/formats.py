"""The scripted match as each provider would write it: file names and their text."""

import json
from xml.sax.saxutils import quoteattr

from tests.support import current_formats
from tests.support.script import PERIOD_SECONDS, PERIOD_START, PLAYS, TEAMS, Play, name_of, plain_tables, squad


def tables():
    return {f"{name}.csv": "".join(",".join(row) + "\n" for row in rows) for name, rows in plain_tables().items()}


def _opta_events():
    """Event number, type, play and qualifiers. A double change lists both players off before either comes on."""
    types = {
        "goal": [(16, {})],
        "penalty_goal": [(16, {9: None, 214: None})],
        "own_goal": [(16, {28: None})],
        "cancelled_goal": [(84, {144: "16"})],
        "header": [(15, {15: None})],
        "red_card": [(17, {33: None})],
        "second_yellow": [(17, {32: None})],
        "treatment": [(20, {}), (21, {})],
        "injured": [(20, {})],
        "substitution": [(18, {})],
    }
    events = []
    for side in TEAMS:
        ids, slots = zip(*((str(player), str(player % 100 * starts)) for player, starts in squad(side)), strict=True)
        events.append((34, Play(16, 0, "", int(ids[0])), {30: ", ".join(ids), 131: ", ".join(slots)}))
    events += [(kind, play, qualifiers) for play in PLAYS for kind, qualifiers in types[play.what]]
    events += [
        (19, play._replace(player=play.entrant, second=play.second + 2), {55: str(number)})
        for number, (kind, play, _) in enumerate(events)
        if kind == 18
    ]
    events += [(30, Play(period, seconds, "", 101), {}) for period, seconds in PERIOD_SECONDS.items()]
    for number, (kind, play, qualifiers) in enumerate(events):
        yield number, kind, play, (0, 0) if play.period == 16 else play.clock, qualifiers


def _element(tag, attributes, *children):
    listed = "".join(f" {key}={quoteattr(str(value))}" for key, value in attributes.items() if value is not None)
    return f"<{tag}{listed}>{''.join(children)}</{tag}>\n"


def opta():
    game = {
        "id": 7,
        "competition_name": "Simulated Cup",
        "season_name": "Season 2023/2024",
        "game_date": "2024-03-02T15:00:00",
    }
    for side, (team_id, team) in TEAMS.items():
        game |= {f"{side}_team_id": team_id, f"{side}_team_name": team, f"{side}_score": 2}
    events = [
        _element(
            "Event",
            {"event_id": number, "type_id": kind, "period_id": play.period, "min": minute, "sec": second}
            | {"team_id": TEAMS[play.side][0], "player_id": play.player, "x": 90, "y": 45},
            *(_element("Q", {"qualifier_id": key, "value": value}) for key, value in qualifiers.items()),
        )
        for number, kind, play, (minute, second), qualifiers in _opta_events()
    ]
    players = [
        _element("Player", {"uID": f"p{player}"}, f"<PersonName><Known>{name_of(player)}</Known></PersonName>")
        for side in TEAMS
        for player, _ in squad(side)
    ]
    return {
        "a.xml": _element("Games", {}, "<!-- made up -->", _element("Game", game, *events)),
        "b.xml": _element("SoccerFeed", {}, _element("SoccerDocument", {"uID": "f7"}, *players)),
    }


def _stats_perform():
    info = {
        "id": "m7",
        "date": "2024-03-02Z",
        "competition": {"name": "Simulated Cup"},
        "tournamentCalendar": {"name": "2023/2024"},
        "contestant": [
            {"id": str(TEAMS[side][0]), "name": TEAMS[side][1], "position": side} for side in ("away", "home")
        ],
    }
    scores = {"ft": {"home": 1, "away": 1}, "et": {"home": 2, "away": 2}, "total": {"home": 4, "away": 2}}
    events = [
        {"eventId": number, "typeId": kind, "periodId": play.period, "timeMin": minute, "timeSec": second}
        | {"contestantId": str(TEAMS[play.side][0]), "playerId": str(play.player), "x": 90, "y": 45}
        | {"qualifier": [{"qualifierId": key, "value": value} for key, value in qualifiers.items()]}
        for number, kind, play, (minute, second), qualifiers in _opta_events()
    ]
    players = [{"playerId": str(player), "knownName": name_of(player)} for side in TEAMS for player, _ in squad(side)]
    return info, scores, events, players


def statsperform_json():
    info, scores, events, players = _stats_perform()
    details = {"matchDetails": {"matchStatus": "Played", "scores": scores}}
    return {
        "a.json": json.dumps({"matchInfo": info, "liveData": details | {"event": events}}),
        "b.json": json.dumps({"match": [{"matchInfo": info, "liveData": details | {"lineUp": [{"player": players}]}}]}),
    }


def statsperform_xml():
    info, scores, events, players = _stats_perform()
    head = _element(
        "matchInfo",
        {"id": info["id"], "date": info["date"]},
        *(_element(tag, info[tag]) for tag in ("competition", "tournamentCalendar")),
        *(_element("contestant", team) for team in info["contestant"]),
    )
    details = _element(
        "matchDetails", {"matchStatus": "Played"}, _element("scores", {}, *(_element(*each) for each in scores.items()))
    )
    listed = [
        _element("event", each | {"qualifier": None}, *(_element("qualifier", q) for q in each["qualifier"]))
        for each in events
    ]
    parts = {
        "a.xml": _element("events", {}, *listed),
        "b.xml": _element("lineUp", {}, *(_element("player", p) for p in players)),
    }
    return {
        name: _element("feed", {"xmlns": "urn:made-up"}, head, _element("liveData", {}, details, part))
        for name, part in parts.items()
    }


def statsbomb():
    def named(name):
        return {"name": name}

    def person(player):
        return {"id": player, "name": name_of(player)}

    def shot(outcome, kind="Open Play", part="Left Foot"):
        return [
            (
                "Shot",
                {
                    "shot": {
                        "outcome": named(outcome),
                        "type": named(kind),
                        "body_part": named(part),
                        "statsbomb_xg": 0.25,
                    }
                },
            )
        ]

    def event(kind, play, **details):
        stamp = f"00:{play.second // 60:02d}:{play.second % 60:02d}.{900 * (play.second == 0):03d}"
        team = {"id": TEAMS[play.side][0]}
        common = {"period": play.period, "timestamp": stamp, "type": named(kind), "team": team, "possession_team": team}
        return common | {"player": person(play.player), "location": [108, 36]} | details

    kinds = {
        "goal": shot("Goal"),
        "penalty_goal": shot("Goal", "Penalty"),
        "header": shot("Saved", part="Head"),
        "own_goal": [("Own Goal Against", {}), ("Own Goal For", {"team": {"id": 2}})],
        "cancelled_goal": [("Offside", {})],
        "red_card": [("Bad Behaviour", {"bad_behaviour": {"card": named("Red Card")}})],
        "second_yellow": [("Foul Committed", {"foul_committed": {"card": named("Second Yellow")}})],
        "treatment": [("Player Off", {}), ("Player On", {})],
        "injured": [("Player Off", {"player_off": {"permanent": True}})],
    }
    events = []
    for side in TEAMS:
        eleven = [
            {"player": person(p), "position": named("Goalkeeper" if p % 100 == 1 else "Left Back")}
            for p, starts in squad(side)
            if starts
        ]
        events.append(event("Starting XI", Play(1, 0, "", squad(side)[0][0]), tactics={"lineup": eleven}))
    for play in PLAYS:
        change = [("Substitution", {"substitution": {"replacement": person(play.entrant)}})]
        events += [event(kind, play, **details) for kind, details in kinds.get(play.what, change)]
    events += [event("Half End", Play(period, seconds, "", 101)) for period, seconds in PERIOD_SECONDS.items()]
    match = {
        "match_id": 7,
        "match_date": "2024-03-02",
        "competition": {"competition_name": "Simulated Cup"},
        "season": {"season_name": "2023/2024"},
    }
    for side, (team_id, team) in TEAMS.items():
        match |= {f"{side}_team": {f"{side}_team_id": team_id, f"{side}_team_name": team}, f"{side}_score": 2}
    lineups = [
        {"lineup": [{"player_id": p, "player_name": name_of(p), "player_nickname": None} for p, _ in squad(side)]}
        for side in TEAMS
    ]
    return {
        "matches/1/1.json": json.dumps([match, match | {"match_id": 8}]),
        "events/7.json": json.dumps([each | {"index": index} for index, each in enumerate(events)]),
        "lineups/7.json": json.dumps(lineups),
    }


def wyscout():
    """It cannot say that a player went off unreplaced, so he is sent off here."""

    def event(play, kind=8, sub_kind=85, *tags):
        when = {"matchPeriod": ["1H", "2H", "E1", "E2", "P"][play.period - 1], "eventSec": play.second}
        what = {
            "eventId": kind,
            "subEventId": sub_kind,
            "tags": [{"id": tag} for tag in tags],
            "positions": [{"x": 90, "y": 45}],
        }
        return {"matchId": 7, "teamId": TEAMS[play.side][0], "playerId": play.player} | when | what

    kinds = {
        "goal": (10, 100, 101, 201),
        "penalty_goal": (3, 35, 101),
        "header": (10, 100, 403),
        "own_goal": (7, 72, 102),
        "cancelled_goal": (6, ""),
        "red_card": (2, 24, 1701),
        "second_yellow": (2, 20, 1703),
        "injured": (2, 20, 1701),
    }
    events = [event(play, *kinds[play.what]) for play in PLAYS if play.what in kinds]
    events += [event(Play(1, 621, "", 201), 9, 90, 101), event(Play(1, 2800, "", 102))]  # the keeper's side of the goal
    events += [event(Play(period, seconds, "", 101)) for period, seconds in PERIOD_SECONDS.items()]
    teams = {}
    for side, (team_id, _) in reversed(TEAMS.items()):
        lineup, bench = (
            [{"playerId": p, "redCards": "0", "ownGoals": "2"} for p, starts in squad(side) if starts == wanted]
            for wanted in (True, False)
        )
        changes = [
            {"minute": p.clock[0] + 1, "playerOut": p.player, "playerIn": p.entrant}
            for p in PLAYS
            if p.entrant and p.side == side
        ]
        formation = {"lineup": lineup, "bench": bench, "substitutions": changes}
        teams[str(team_id)] = {
            "side": side,
            "teamId": team_id,
            "score": 1,
            "scoreET": 2,
            "scoreP": 2,
            "formation": formation,
        }
    match = {
        "wyId": 7,
        "competitionId": 28,
        "dateutc": "2024-03-02 15:00:00",
        "status": "Played",
        "duration": "Penalties",
        "teamsData": teams,
    }
    players = [
        {
            "wyId": p,
            "shortName": name_of(p).replace("ü", "\\u00fc"),
            "passportArea": {"name": "Nowhere"},
            "role": {"code2": "GK" if p % 100 == 1 else "MD"},
        }
        for side in TEAMS
        for p, _ in squad(side)
    ]
    clubs = [{"wyId": team_id, "name": team, "officialName": team} for team_id, team in TEAMS.values()]
    files = {"matches_Cup.json": [match], "events_Cup.json": events, "players.json": players, "teams.json": clubs}
    return {name: json.dumps(content) for name, content in files.items()}


def understat():
    """Leagues only, so the match ends 1-1 after 90 minutes. The injured player is sent off here too."""
    plays = [play for play in PLAYS if play.period <= 2]
    rosters, shots = {"h": {}, "a": {}}, {"h": [], "a": []}
    for side in TEAMS:
        for player, starts in squad(side):
            came_on = next((p.clock[0] for p in plays if p.entrant == player), 0)
            left = next(
                (p for p in plays if p.player == player and p.what in ("substitution", "second_yellow", "injured")),
                None,
            )
            if starts or came_on:
                rosters[side[0]][f"9{player}"] = {
                    "id": f"9{player}",
                    "player_id": str(player),
                    "player": name_of(player).replace("ü", "&uuml;"),
                    "position": "Sub" if not starts else "GK" if player % 100 == 1 else "MC",
                    "time": str((left.clock[0] if left else 90) - came_on),
                    "red_card": str(int(bool(left and not left.entrant))),
                    "roster_in": f"9{left.entrant}" if left and left.entrant else "0",
                }
    results = {"goal": "Goal", "own_goal": "OwnGoal", "header": "SavedShot"}
    for play in (play for play in plays if play.what in results):
        minute = min(play.clock[0], PERIOD_START[play.period + 1] - 1)
        what = {
            "result": results[play.what],
            "situation": "OpenPlay",
            "shotType": "Head" if play.what == "header" else "LeftFoot",
        }
        shots[play.side[0]].append(
            {
                "match_id": "7",
                "minute": str(minute),
                "X": "0.9",
                "Y": "0.45",
                "xG": "0.25",
                "player_id": str(play.player),
            }
            | what
        )
    fixture = {"id": "7", "isResult": True, "goals": {"h": "1", "a": "1"}, "datetime": "2024-03-02 15:00:00"}
    fixture |= {side[0]: {"id": str(team_id), "title": team} for side, (team_id, team) in TEAMS.items()}
    return {
        "EPL_2023.json": json.dumps({"dates": [fixture]}),
        "7.json": json.dumps({"rosters": rosters, "shots": shots}),
    }


def wyscout_api():
    return current_formats.wyscout_api(wyscout())


FORMATS = {
    each.__name__: each
    for each in (
        *(tables, opta, statsperform_json, statsperform_xml, statsbomb, wyscout, understat, wyscout_api),
        *(current_formats.espn, current_formats.api_football, current_formats.transfermarkt),
    )
}


def write_files(files, folder):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder
