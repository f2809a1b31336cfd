"""The scripted match as the sources of recent seasons would write it."""

import json

import polars as pl

from tests.support.script import PERIOD_SECONDS, PERIOD_START, PLAYS, TEAMS, Play, name_of, squad

OTHER = {"home": "away", "away": "home"}
GOALS, CARDS = ("goal", "penalty_goal", "own_goal"), ("red_card", "second_yellow", "injured")


def credited(play):
    return OTHER[play.side] if play.what == "own_goal" else play.side


def espn_fixture(match_id="7", day="2024-03-02", status="STATUS_FINAL_PEN"):
    is_finished = "FINAL" in status
    competitors = [
        {"homeAway": side, "score": "2" if is_finished else "0", "team": {"id": str(team_id), "displayName": name}}
        for side, (team_id, name) in reversed(TEAMS.items())
    ]
    state = {"type": {"name": status, "completed": is_finished}}
    fixture = {"id": match_id, "date": f"{day}T15:00Z", "competitors": competitors, "status": state}
    return {"season": {"year": 2023, "name": "2023-24 Simulated Cup"}, "competitions": [fixture]}


def espn_scoreboard(*fixtures, calendar=()):
    league = {"name": "Simulated Cup", "slug": "sim.cup", "season": {"year": 2023, "displayName": "2023-24"}}
    return {"leagues": [league | {"calendar": [f"{day}T07:00Z" for day in calendar]}], "events": list(fixtures)}


def espn_summary(*arguments):
    """It cannot say that a player went off unreplaced, so he is sent off here."""

    def when(play):
        written = "45" if (play.period, play.second) == (2, 0) else "120" if play.period == 5 else play.report_minute
        return {"period": {"number": play.period}, "clock": {"displayValue": written.replace("+", "'+") + "'"}}

    types = {"substitution": "76", "own_goal": "97", "goal": "70", "penalty_goal": "98"} | dict.fromkeys(CARDS, "93")
    events = [
        when(play)
        | {
            "type": {"id": types[play.what]},
            "team": {"id": str(TEAMS[credited(play)][0])},
            "participants": [{"athlete": {"id": str(each)}} for each in (play.entrant, play.player) if each],
            "scoringPlay": play.what in GOALS,
            "shootout": play.period == 5,
        }
        for play in PLAYS
        if play.what in types
    ]
    events += [
        when(Play(p, PERIOD_SECONDS[p] - 1, "", 0)) | {"type": {"id": kind}} for p, kind in ((1, "81"), (2, "83"))
    ]
    sentences = {
        "goal": "Goal! Simulated Rovers 1, Simulated Athletic 0. {} right footed shot from the centre of the box.",
        "penalty_goal": "Goal! Simulated Rovers 2, Simulated Athletic 2. {} converts the penalty.",
        "header": "Attempt saved. {} header from the centre of the box is saved.",
        "cancelled_goal": "GOAL OVERTURNED BY VAR: {} scores but the goal is ruled out.",
    }
    commentary = [
        {
            "text": sentences[play.what].format(f"{name_of(play.player)} ({TEAMS[play.side][1]})"),
            "time": when(play)["clock"],
            "play": when(play) | {"fieldPositionX": 0.2, "fieldPositionY": 0.45},
        }
        for play in PLAYS
        if play.what in sentences
    ]
    rosters = [
        {
            "homeAway": side,
            "roster": [
                {
                    "athlete": {"id": str(player), "displayName": name_of(player)},
                    "starter": starts,
                    "position": {"abbreviation": "SUB" if not starts else "G" if player % 100 == 1 else "CM"},
                }
                for player, starts in squad(side)
            ],
        }
        for side in TEAMS
    ]
    header = espn_fixture(*arguments) | {"league": {"name": "Simulated Cup", "slug": "sim.cup", "isTournament": True}}
    return {"boxscore": {}, "rosters": rosters, "header": header, "keyEvents": events, "commentary": commentary}


def espn():
    board = espn_scoreboard(espn_fixture(), espn_fixture("8", "2024-03-23", "STATUS_SCHEDULED"))
    return {"Summary_7.json": json.dumps(espn_summary()), "Schedule_sim.cup_20240302.json": json.dumps(board)}


def api_football_fixture(match_id=7, day="2024-03-02", status="PEN", has_play=True):
    """The double change is written the wrong way round, and the injured player is sent off."""
    fixture = {
        "fixture": {"id": match_id, "date": f"{day}T15:00:00+00:00", "status": {"short": status}},
        "league": {"id": 1, "name": "Cup", "country": "Simulated", "season": 2023},
        "teams": {side: {"id": team_id, "name": name} for side, (team_id, name) in TEAMS.items()},
        "goals": dict.fromkeys(TEAMS, None if status == "NS" else 2),
        "score": {"extratime": {"home": 1, "away": 1}},
    }
    kinds = {
        "goal": ("Goal", "Normal Goal"),
        "penalty_goal": ("Goal", "Penalty"),
        "own_goal": ("Goal", "Own Goal"),
        "header": ("Goal", "Missed Penalty"),
        "cancelled_goal": ("Var", "Goal cancelled"),
        "substitution": ("subst", "Substitution 1"),
    } | dict.fromkeys(CARDS, ("Card", "Red Card"))
    events = []
    for play in (play for play in PLAYS if play.what in kinds):
        elapsed, _, extra = ("120" if play.period == 5 else play.report_minute).partition("+")
        players = (play.entrant, play.player) if play.entrant and play.side == "away" else (play.player, play.entrant)
        events.append(
            {
                "time": {"elapsed": int(elapsed), "extra": int(extra) if extra else None},
                "team": {"id": TEAMS[credited(play)][0]},
                **{role: {"id": player} for role, player in zip(("player", "assist"), players, strict=True)},
                **dict(zip(("type", "detail"), kinds[play.what], strict=True)),
                "comments": "Penalty Shootout" if play.period == 5 else None,
            }
        )
    lineups = [
        {"team": {"id": team_id}}
        | {
            place: [
                {"player": {"id": player, "name": name_of(player), "pos": "G" if player % 100 == 1 else "M"}}
                for player, starts in squad(side)
                if starts == (place == "startXI")
            ]
            for place in ("startXI", "substitutes")
        }
        for side, (team_id, _) in TEAMS.items()
    ]
    return fixture | ({"events": events, "lineups": lineups} if has_play else {})


def api_football_answer(response, get="fixtures", errors=(), pages=1):
    return json.dumps({"get": get, "errors": errors, "paging": {"total": pages}, "response": response})


def api_football():
    listed = [api_football_fixture(has_play=False), api_football_fixture(8, "2024-03-23", "NS", False)]
    return {"list.json": api_football_answer(listed), "7.json": api_football_answer([api_football_fixture()])}


def wyscout_api(open_data):
    """From the open data's sheet. The own goal is written under the side that gains it."""

    def event(play, primary="pass", **more):
        minutes, seconds = play.clock
        return {
            "matchId": 7,
            "matchPeriod": ["1H", "2H", "E1", "E2", "P"][play.period - 1],
            "matchTimestamp": f"{minutes // 60:02d}:{minutes % 60:02d}:{seconds:02d}.000",
            "type": {"primary": primary, "secondary": ["opportunity"]},
            "team": {"id": TEAMS[credited(play)][0], "name": TEAMS[credited(play)][1]},
            "player": {"id": play.player, "name": name_of(play.player)},
            "location": {"x": 90, "y": 45},
        } | more

    kinds = {
        "goal": {"primary": "shot", "shot": {"isGoal": True, "xg": 0.25}},
        "penalty_goal": {"primary": "penalty", "shot": {"isGoal": True}},
        "header": {"primary": "shot", "shot": {"isGoal": False, "bodyPart": "head_or_other"}},
        "own_goal": {"primary": "own_goal"},
    } | {card: {"primary": "infraction", "infraction": {"redCard": True}} for card in CARDS}
    events = [event(play, **kinds[play.what]) for play in PLAYS if play.what in kinds]
    events += [event(Play(period, seconds, "", 101)) for period, seconds in [*PERIOD_SECONDS.items(), (1, 2800)]]
    players = {"1": [{"player": each} for each in json.loads(open_data["players.json"])]}
    return {
        "7.json": json.dumps(
            {"events": events, "match": json.loads(open_data["matches_Cup.json"])[0], "players": players}
        )
    }


def transfermarkt_rows():
    """By table. The score includes the shoot-out, and stoppage time is dropped."""
    descriptions = {
        "goal": ("Goals", ", Header, 1. Tournament Goal"),
        "penalty_goal": ("Goals", ", Penalty, 1. Tournament Goal"),
        "own_goal": ("Goals", ", Own-goal Assist: , Cross"),
        "substitution": ("Substitutions", ", Tactical"),
        "injured": ("Substitutions", ", Injury"),
        "red_card": ("Cards", "Red card  , Abuse"),
        "second_yellow": ("Cards", "Second yellow  , Foul"),
        "treatment": ("Cards", "2. Yellow card  , Time wasting"),
    }
    events = []
    for play in sorted((play for play in PLAYS if play.what in descriptions), key=lambda play: play.player):
        kind, words = ("Shootout", ", Scored") if play.period == 5 else descriptions[play.what]
        is_timed = play.period < 5 and play.what not in ("red_card", "treatment")
        minute = min(play.clock[0] + 1, PERIOD_START[play.period + 1]) if is_timed else -1
        events.append(
            {"game_event_id": len(events), "game_id": 7, "minute": minute, "type": kind, "description": words}
            | {"club_id": TEAMS[credited(play)][0], "player_id": play.player, "player_in_id": play.entrant}
        )
    game = {"game_id": 7, "competition_id": "SIM", "season": 2023, "round": "Semi-Finals", "date": "2024-03-02"}
    for side, (club_id, name) in TEAMS.items():
        game |= {
            f"{side}_club_id": club_id,
            f"{side}_club_name": name,
            f"{side}_club_goals": 4 if side == "home" else 2,
        }
    lineups = [
        {"game_id": 7, "club_id": club_id, "player_id": player, "player_name": name_of(player)}
        | {"type": "starting_lineup" if starts else "substitutes"}
        | {"position": "Goalkeeper" if player % 100 == 1 else "midfield"}
        for side, (club_id, _) in TEAMS.items()
        for player, starts in squad(side)
    ]
    competition = {"competition_id": "SIM", "name": "simulated-cup", "sub_type": "domestic_cup", "type": "domestic_cup"}
    competition |= {"country_id": 1}
    return {"games": [game], "game_events": events, "game_lineups": lineups, "competitions": [competition]}


def transfermarkt(rows=None):
    return {
        f"{table}.csv": pl.DataFrame(each, infer_schema_length=None).write_csv()
        for table, each in (rows or transfermarkt_rows()).items()
    }
