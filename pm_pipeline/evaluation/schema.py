"""The tables that say how far the ratings can be trusted."""

from pm_pipeline.feeds.schema import MATCH_ID
from pm_pipeline.linking.schema import OUTCOME_PROBABILITIES
from pm_pipeline.ratings.schema import MODEL
from pm_pipeline.table import BOOL, FLOAT, INT, TEXT, Column, Table

FORECASTER: Column = (TEXT, "A rating model, impact_no_lineups, the baseline base_rate, elo or club, or a bookmaker")

TUNING_GRID = Table(
    "tuning_grid",
    "One row per model and grid point. With too few matches to tune on, the default alone",
    {
        "model": MODEL,
        "penalty": (FLOAT, "The ridge penalty on a player; NULL for impact, which has none"),
        "half_life_days": (FLOAT, "The age at which a match counts half; NULL for impact"),
        "brier": (FLOAT, "Cross-validated Brier score of forecasts from earlier matches; NULL for a default"),
        "is_chosen": (BOOL, "Used for the ratings"),
        "base_rate_brier": (FLOAT, "The score of the results' frequencies on the same matches"),
        "matches": (INT, "Matches forecast"),
    },
)
UNCONVERGED = Table(
    "unconverged",
    "One row per probit that did not converge",
    {"note": (TEXT, "Which, and what follows from it")},
)
FORECASTS = Table(
    "forecasts",
    "One row per model and backtested match, from what was known before it",
    {
        "model": (TEXT, "A rating model, impact_no_lineups, or the baseline base_rate, elo or club"),
        "match_id": MATCH_ID,
        **OUTCOME_PROBABILITIES,
    },
)
BACKTEST_SCORES = Table(
    "backtest_scores",
    "One row per set of matches and forecaster. Lower scores are better",
    {
        "scope": (TEXT, "all, cups, with_shots, or priced: the matches that every listed bookmaker priced"),
        "model": FORECASTER,
        "matches": (INT, "Matches scored"),
        "brier": (FLOAT, "Squared error, summed over the three results"),
        "log_loss": (FLOAT, "Minus the log of the chance given to the result"),
        "rps": (FLOAT, "Ranked probability score"),
        "calibration_error": (FLOAT, "Mean gap between stated and observed chances, over ten bands"),
        **{
            f"{score}_{part}": (FLOAT, comment)
            for score in ("brier", "log_loss", "rps")
            for part, comment in (
                ("gap", f"Its {score} minus impact's: above 0, impact is better"),
                ("gap_low", "The low end of that gap's paired 95% interval"),
                ("gap_high", "The high end of that interval"),
            )
        },
    },
)
FORECAST_CALIBRATION = Table(
    "forecast_calibration",
    "One row per forecaster and band of stated chance, over all three results",
    {
        "model": FORECASTER,
        "stated": (FLOAT, "The mean chance stated"),
        "observed": (FLOAT, "How often it happened"),
        "forecasts": (INT, "Chances in the band"),
    },
)
RELIABILITY = Table(
    "reliability",
    "One row per model and test of whether two separate fits agree about players with 450 minutes in each",
    {
        "model": (TEXT, "A rating model, or impact_own_minutes for that part of impact alone"),
        "test": (TEXT, "split_half (alternate matches), next_year, or changed_club (next year, at another club)"),
        "players": (INT, "Players compared"),
        "correlation": (FLOAT, "Between the two ratings"),
        "within_clubs": (FLOAT, "The same, with each rating taken against the mean of their club"),
    },
)
PLAYER_TESTS = Table(
    "player_tests",
    "One row per model and measure of whether its monthly ratings describe the player",
    {
        "model": MODEL,
        "test": (TEXT, "lineups: do prices move with team news as the ratings say? signings: do arrivals deliver?"),
        "measure": (
            TEXT,
            "For lineups, what the move is correlated with. For signings, how a club's level is measured",
        ),
        "cases": (INT, "Matches, or clubs' summers"),
        "estimate": (FLOAT, "A correlation; or for signings a slope, which should be 1"),
        "std_error": (FLOAT, "Its standard error"),
    },
)
