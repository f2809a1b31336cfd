"""The tables about ratings."""

import polars as pl

from pm_pipeline.feeds.schema import LEAGUE, MATCH_ID, MATCHES, PLAYER_ID, SEASON, SIDE, SIDES, TEAM, TEAM_ID
from pm_pipeline.table import BOOL, DATE, FLOAT, INT, TEXT, Column, Table

FEW_MINUTES = 450  # with fewer, a rating is only a guess, and a raw rate is noise
STEPS_PER_ERROR = 25  # posterior draws are kept as single bytes

MODEL: Column = (TEXT, "One of `models`: impact, or the paper's pm, xgpm or xppm")
RATING: Column = (FLOAT, "What the player adds per 90 minutes over an average player: goals, or points for xppm")
STD_ERROR: Column = (FLOAT, "The posterior standard deviation; 1.96 of them each way make a 95% interval")
MINUTES: Column = (FLOAT, "Minutes played in the window, with stoppage time")
GROUP: Column = (INT, "Ratings compare only within a group: no match or transfer connects two groups")
PARTS: dict[str, Column] = {
    "offence": (FLOAT, "impact only: goals made per 90"),
    "defence": (FLOAT, "impact only: goals prevented per 90; with offence, it adds up to the rating"),
    "from_league": (FLOAT, "impact only: the part of the rating that is their leagues' level"),
    "from_club": (FLOAT, "impact only: what goes with them of how far their clubs stand above their leagues"),
    "from_prior": (FLOAT, "impact only: from their share of minutes, shots and chances made, and their age"),
    "from_opinion": (FLOAT, "impact only: from their market value or FIFA rating, and from earlier matches' odds"),
    "from_own_minutes": (FLOAT, "impact only: from how their team did with them and without, and a keeper's saves"),
}

RATINGS = Table(
    "ratings",
    "One row per model and player who played in the window",
    {
        "model": MODEL,
        "player_id": PLAYER_ID,
        "rating": RATING,
        "std_error": STD_ERROR,
        "minutes": MINUTES,
        **PARTS,
        "comparison_group": GROUP,
    },
)
MODELS = Table(
    "models",
    "One row per rating model and baseline",
    {
        "model": (TEXT, "Its name in the other tables"),
        "label": (TEXT, "Its name in the report"),
        "unit": (TEXT, "What its ratings count, per 90 minutes"),
        "is_baseline": (BOOL, "It is only backtested, and rates no players"),
    },
)
CONVERGENCE = Table(
    "convergence",
    "One row per model that is a ridge regression",
    {
        "model": MODEL,
        "parameters": (INT, "Unknowns in its regression"),
        "imbalance": (FLOAT, "The largest error left in its normal equations"),
    },
)
RATING_DRAWS = Table(
    "rating_draws",
    "One row per player: posterior draws of their impact, for comparing them with others",
    {"player_id": PLAYER_ID, "draws": (pl.List(pl.Int8), "Around the rating, in 25ths of its standard error")},
)
EFFECTS = Table(
    "effects",
    "One row per model and term other than a player",
    {
        "model": MODEL,
        "term": (TEXT, "home_advantage, red_card_1 to red_card_3 (on the side that is short), weight:SIGN, and others"),
        "league": (TEXT, "For a league's own term, the league"),
        "estimate": (FLOAT, "Per 90 minutes; NULL if no stint has the term"),
    },
)
LEAGUE_STRENGTHS = Table(
    "league_strengths",
    "One row per model and league",
    {
        "model": MODEL,
        "league": LEAGUE,
        "strength": (FLOAT, "Its average player against the average league of its group; NULL if it is alone"),
        "std_error": STD_ERROR,
        "scaled": (FLOAT, "From 0 for the weakest league of its group to 1 for the strongest"),
        "best_rank": (INT, "With worst_rank, the 95% range of its place in its group"),
        "worst_rank": (INT, "The other end of that range"),
        "comparison_group": GROUP,
    },
)
LEAGUE_GAPS = Table(
    "league_gaps",
    "One row per two competitions that clubs are known from, both ways round: how well impact knows their gap",
    {
        "league": LEAGUE,
        "other_league": LEAGUE,
        "std_error": (FLOAT, "Of the gap between their average clubs, in goals per 90"),
        "is_barely_connected": (BOOL, "That is over 0.3"),
    },
)
CLUBS = Table(
    "clubs",
    "One row per club or national team that played in the window",
    {
        "team_id": TEAM_ID,
        "team": TEAM,
        "league": (TEXT, "Its latest league; NULL if it is known only from cups or internationals"),
        "latest_match_id": MATCH_ID,
        "newcomer_offence": (FLOAT, "The offence expected of a player here who is new to the data"),
        "newcomer_defence": (FLOAT, "The defence expected of them"),
        "stays_behind": (FLOAT, "The part of its level, in goals per 90, that is in no player's impact"),
        "level_error": (FLOAT, "The standard error of its level within its league"),
        "extra_goals": (FLOAT, "Goals per 90 that its matches hold beyond those of their competition"),
        "known_from": (TEXT, "Its latest league, or else the cup in which it was first seen"),
        "comparison_group": GROUP,
    },
)
PAIRS = Table(
    "pairs",
    "One row per two team-mates who shared 450 minutes, or who cannot be told apart; each pair both ways round",
    {
        "player_id": PLAYER_ID,
        "partner_id": (TEXT, "Their team-mate"),
        "team_id": TEAM_ID,
        "minutes": (FLOAT, "On the pitch together"),
        "overlap": (FLOAT, "Those minutes, as a share of the minutes in which either played"),
        "is_inseparable": (BOOL, "The overlap is 85% or more, so results say little about which is better"),
        "synergy": (FLOAT, "Goals per 90 that they add together beyond their own ratings, shrunk toward 0"),
        "std_error": STD_ERROR,
    },
)
RATING_HISTORY = Table(
    "rating_history",
    "One row per model, player and date: the first of each month, and the date of the current ratings",
    {
        "model": MODEL,
        "player_id": PLAYER_ID,
        "rating_date": (DATE, "Only matches before this day were used, for the rating and for its settings"),
        "rating": RATING,
        "std_error": (FLOAT, "The posterior standard deviation; before the last date, for impact only"),
        "minutes": MINUTES,
        **PARTS,
        "team_id": TEAM_ID,
        "team": (TEXT, "Their club at that date"),
        "league": (TEXT, "That club's league"),
        "comparison_group": GROUP,
    },
)
STARTER_RATINGS = Table(
    "starter_ratings",
    "One row per starter of every match: their impact at kick-off, against the average starter of the year before",
    {
        "match_id": MATCH_ID,
        "side": SIDE,
        "player_id": PLAYER_ID,
        "rating": (FLOAT, "Goals per 90, from earlier days' matches only"),
        "offence": (FLOAT, "Goals made per 90"),
        "defence": (FLOAT, "Goals prevented per 90"),
    },
)
MATCH_FEATURES = Table(
    "match_features",
    "One row per match: the sums of `starter_ratings` over each eleven",
    {
        **MATCHES.part("match_id", "date").columns,
        **{
            f"{side}_{part}": (FLOAT, f"The {side} eleven's {part}, in goals per 90")
            for side in SIDES
            for part in ("rating", "offence", "defence")
        },
    },
)
PLAYERS_OF_THE_YEAR = Table(
    "players_of_the_year",
    "One row per calendar year and player with 900 minutes in it",
    {
        "year": (INT, "The calendar year; the latest is judged on the matches so far"),
        "rank": (INT, "Their place, from 1"),
        "player_id": PLAYER_ID,
        "team": (TEXT, "Their club at the end of the year"),
        "score": (FLOAT, "The mean of their pm, xgpm and xppm, each scaled from 0 to 1"),
        "minutes": (FLOAT, "Minutes played in the year"),
    },
)
BASIC_PLUS_MINUS = Table(
    "basic_plus_minus",
    "One row per player, club, competition and season",
    {
        "player_id": PLAYER_ID,
        "team_id": TEAM_ID,
        "team": TEAM,
        "league": LEAGUE,
        "season": SEASON,
        "minutes": (FLOAT, "On the pitch"),
        "plus_minus": (INT, "Their side's goal difference while they were on"),
        "on_per_90": (FLOAT, "The same per 90 minutes"),
        "minutes_off": (FLOAT, "The club's minutes without them"),
        "off_per_90": (FLOAT, "Its goal difference per 90 without them; NULL if they were never off"),
        "net_per_90": (FLOAT, "On minus off"),
    },
)
ADJUSTED_PLUS_MINUS = Table(
    "adjusted_plus_minus",
    "One row per player, league and season: weighted least squares with no penalty",
    {
        "player_id": PLAYER_ID,
        "league": LEAGUE,
        "season": SEASON,
        "minutes": (FLOAT, "On the pitch"),
        "rating": (FLOAT, "Goals per 90 over the average player; NULL if the data cannot separate them"),
        "is_separable": (BOOL, "The data fixes their rating against the rest of the league"),
        "always_with": (pl.List(pl.String), "Team-mates who played exactly the same minutes"),
    },
)
TEAM_STRENGTHS = Table(
    "team_strengths",
    "One row per club, league and season, in goals per match over the league's average",
    {
        "team_id": TEAM_ID,
        "team": TEAM,
        "league": LEAGUE,
        "season": SEASON,
        "bradley_terry": (FLOAT, "From goal differences; NULL until the matches can tell every club apart"),
        "rasch_offence": (FLOAT, "Goals scored, in the Rasch model"),
        "rasch_defence": (FLOAT, "Goals prevented, in the Rasch model"),
    },
)
