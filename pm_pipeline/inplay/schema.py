"""The tables about in-play probabilities and the targets of stints."""

from pm_pipeline.feeds.schema import LEAGUE, MATCH_ID
from pm_pipeline.linking.schema import OUTCOME_PROBABILITIES
from pm_pipeline.stints.schema import CLOCK, STINT
from pm_pipeline.table import FLOAT, INT, Table

INPLAY = Table(
    "inplay",
    "One row per league and game state, for two average teams",
    {
        "league": LEAGUE,
        "minute": (INT, "Minutes gone: 0 is the kick-off and 90 the final whistle"),
        "goal_difference": (INT, "The home side's lead"),
        "manpower": (INT, "Home players on the pitch minus away players"),
        **OUTCOME_PROBABILITIES,
    },
)
WIN_PROBABILITIES = Table(
    "win_probabilities",
    "One row per match and moment: every five minutes, and just before and after each goal and dismissal",
    {"match_id": MATCH_ID, "moment": (INT, "Its order in the match"), "clock": CLOCK, **OUTCOME_PROBABILITIES},
)
STINT_TARGETS = Table(
    "stint_targets",
    "One row per stint",
    {
        "match_id": MATCH_ID,
        "stint": STINT,
        "home_xg": (FLOAT, "Expected goals for the home side; NULL if the match has no shot data"),
        "away_xg": (FLOAT, "Expected goals for the away side; NULL if the match has no shot data"),
        "xp_change": (FLOAT, "The change in the home side's expected points, minus that in the away side's"),
    },
)
