"""The tables that describe a checked match."""

from pm_pipeline.feeds import schema as feed
from pm_pipeline.feeds.schema import LEAGUE, MATCH_ID, MATCHES, PLAYER_ID, SEASON, SIDE
from pm_pipeline.table import BOOL, FLOAT, INT, TEXT, Column, Table

STINT: Column = (INT, "The stint's number in its match, from 1")
ELAPSED: Column = (FLOAT, "Minutes played since kick-off, with stoppage time")
CLOCK: Column = (FLOAT, "The match clock in minutes, with stoppage time folded into each period's last minute")
MINUTE: Column = (TEXT, "As a match report writes it, such as 45+2")

SOUND_MATCHES = Table("matches", "One row per match that is sound in itself", feed.LISTED_MATCHES.columns)
REJECTED_MATCHES = Table(
    "rejected_matches",
    "One row per rejected match",
    {
        "match_id": MATCH_ID,
        "league": LEAGUE,
        "season": SEASON,
        "source_file": feed.FINDINGS.columns["source_file"],
        "reason": (TEXT, "What is unsound about it"),
    },
)
MATCH_FINDINGS = Table(
    "match_findings",
    "One row per thing that was repaired or left out in an accepted match",
    {
        "match_id": MATCH_ID,
        "league": LEAGUE,
        "season": SEASON,
        **feed.FINDINGS.columns,
        "outcome": (TEXT, f"{feed.REPAIRED}, or {feed.NO_XG}: its shots are left out"),
    },
)
SQUADS = Table(
    "squads",
    "One row per player, club and league-season, as that league-season describes them",
    {"league": LEAGUE, "season": SEASON, "team_id": (TEXT, "The club"), **feed.PEOPLE.columns},
)
UNSOUND_RESULTS = Table(
    "unsound_results", "One row per rejected match, whose result still counts in its table", MATCHES.columns
)
WAITING_MATCHES = Table(
    "waiting_matches",
    "One row per listed match that has not been played, or whose file has not arrived",
    MATCHES.columns,
)
STINTS = Table(
    "stints",
    "One row per spell with the same players on the pitch",
    {
        "match_id": MATCH_ID,
        "stint": STINT,
        "minutes": (FLOAT, "Its length, with stoppage time"),
        "start_clock": (FLOAT, "The match clock at its start; 90 is the final whistle of normal time"),
        "start_minute": (TEXT, "The minute of the change that began it, such as 45+2; NULL at kick-off"),
        "end_clock": (FLOAT, "The match clock at its end"),
        "home_goals": (INT, "Goals for the home side, own goals included"),
        "away_goals": (INT, "Goals for the away side, own goals included"),
        "goal_difference": (INT, "The home side's lead at its start"),
        "manpower": (INT, "Home players on the pitch minus away players"),
    },
)
APPEARANCES = Table(
    "appearances",
    "One row per unbroken time that a player spent on the pitch",
    {
        "match_id": MATCH_ID,
        "side": SIDE,
        "player_id": PLAYER_ID,
        "position": (TEXT, "GK, DF, MF or FW in this match, if the feed says"),
        "role": (TEXT, "GK, CB, FB, DM, CM, AM, W or CF: in this match, or else their usual one, if the feed shows it"),
        "first_stint": (INT, "Their first stint"),
        "last_stint": (INT, "Their last stint"),
        "minutes": (FLOAT, "Time on the pitch"),
    },
)
GOALS = Table(
    "goals",
    "One row per goal",
    {
        "match_id": MATCH_ID,
        "stint": STINT,
        "elapsed": ELAPSED,
        "clock": CLOCK,
        "minute": MINUTE,
        "side": (TEXT, "home or away: the side that it counts for"),
        "player_id": (TEXT, "The scorer"),
        "is_own_goal": (BOOL, "Scored by the other side"),
    },
)
DISMISSALS = Table(
    "dismissals",
    "One row per player who left the pitch and was not replaced",
    {
        "match_id": MATCH_ID,
        "clock": CLOCK,
        "minute": MINUTE,
        "side": SIDE,
        "player_id": PLAYER_ID,
        "is_red_card": (BOOL, "Sent off, not injured"),
    },
)
PLACED_SHOTS = Table(
    "placed_shots",
    "One row per shot of an accepted match, with its stint",
    {
        **feed.SHOTS.columns,
        "shot": (INT, "The shot's number in its match, from 1"),
        "stint": STINT,
        "clock": CLOCK,
        "minute": MINUTE,
        "lead": (INT, "The shooting side's lead before the shot"),
        "keeper_id": (TEXT, "The opposing goalkeeper, if known"),
    },
)
STINT_TABLES = (
    SOUND_MATCHES,
    REJECTED_MATCHES,
    MATCH_FINDINGS,
    WAITING_MATCHES,
    UNSOUND_RESULTS,
    SQUADS,
    STINTS,
    APPEARANCES,
    GOALS,
    DISMISSALS,
    PLACED_SHOTS,
    feed.PEOPLE,
)
