"""The tables about what has not been played."""

import polars as pl

from pm_pipeline.feeds.schema import LEAGUE, MATCH_ID, MATCHES, PLAYER_ID, SEASON, TEAM, TEAM_ID
from pm_pipeline.linking.schema import OUTCOME_PROBABILITIES
from pm_pipeline.table import BOOL, FLOAT, INT, TEXT, Table

EXPECTED_LINEUPS = Table(
    "expected_lineups",
    "One row per club and player who may start for it. Chances that add up to less than 11 leave room for new players",
    {
        "team_id": TEAM_ID,
        "player_id": PLAYER_ID,
        "position": (TEXT, "GK, DF, MF or FW, as lately"),
        "p_next": (FLOAT, "The chance of starting the club's next match"),
        "p_later": (FLOAT, "The chance of starting a match some weeks on"),
        "is_suspended": (BOOL, "Sent off in the club's latest match"),
        "rating": (FLOAT, "Impact"),
    },
)
CLUB_LEVELS = Table(
    "club_levels",
    "One row per club that is rated or has a fixture, as it enters its next league match. In goals per 90",
    {
        "team_id": TEAM_ID,
        "team": TEAM,
        "league": (TEXT, "The league of that match, or else its latest"),
        "strength": (FLOAT, "Its goal difference against an average side, with its usual line-up"),
        "strength_next": (FLOAT, "The same with the line-up expected for its next match"),
        "level_error": (FLOAT, "The standard error of its strength within its league"),
        "stays_behind": (FLOAT, "The part of its strength that is in no player's impact"),
        "newcomer": (FLOAT, "The impact expected of a player here who is new to the data"),
        "extra_goals": (FLOAT, "Goals that its matches hold beyond those of their competition"),
        "is_promoted": (BOOL, "It has yet to play in its league, and we did not follow it last season"),
        "known_from": (TEXT, "The competition by which it is compared with other clubs"),
        "comparison_group": (INT, "As in `ratings`"),
    },
)
FIXTURE_FORECASTS = Table(
    "fixture_forecasts",
    "One row per listed match that has not been played, from the expected line-ups",
    {
        "match_id": MATCH_ID,
        **MATCHES.part("league", "season", "date", "home_team", "away_team").columns,
        **OUTCOME_PROBABILITIES,
        "home_goals": (FLOAT, "The home side's expected goals"),
        "away_goals": (FLOAT, "The away side's expected goals"),
        "likeliest_score": (TEXT, "As in 2-1"),
        "p_over_2_5": (FLOAT, "The chance of three goals or more"),
        "p_both_score": (FLOAT, "The chance that both sides score"),
        "is_barely_connected": (BOOL, "Few matches or transfers connect the two clubs' leagues"),
        **MATCHES.part("home_team_id", "away_team_id", "is_neutral").columns,
        "is_next_for_home": (BOOL, "It is the home club's next match"),
        "is_next_for_away": (BOOL, "It is the away club's next match"),
    },
)
FIXTURE_SCORELINES = Table(
    "fixture_scorelines",
    "One row per forecast fixture and score with a chance of 1 in 1,000 or more",
    {
        "match_id": MATCH_ID,
        "home_goals": (INT, "The home side's goals"),
        "away_goals": (INT, "The away side's goals"),
        "probability": (FLOAT, "Of that score"),
    },
)
SEASON_FORECASTS = Table(
    "season_forecasts",
    "One row per club in an unfinished league-season, from simulations of the rest of it",
    {
        "league": LEAGUE,
        "season": SEASON,
        "team": TEAM,
        "played": (INT, "Its matches so far"),
        "points_now": (INT, "From those, at three for a win and with no deductions"),
        "points": (FLOAT, "Expected at the end"),
        "points_low": (FLOAT, "With points_high, their 80% range"),
        "points_high": (FLOAT, "The other end of that range"),
        "p_first": (FLOAT, "The chance of finishing first"),
        "p_places": (pl.List(FLOAT), "The chance of each place, from the first"),
        "team_id": TEAM_ID,
    },
)
SEASON_FORMATS = Table(
    "season_formats",
    "One row per league: how the rest of its latest season was simulated, or why it was not",
    {
        "league": LEAGUE,
        "season": SEASON,
        "is_simulated": (BOOL, "It has rows in `season_forecasts`"),
        "note": (TEXT, "In a sentence"),
    },
)
