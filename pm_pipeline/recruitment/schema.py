"""The tables about players' futures and prices."""

from pm_pipeline.feeds.schema import PLAYER_ID
from pm_pipeline.spans import MOST_SEASONS
from pm_pipeline.table import DATE, FLOAT, INT, TEXT, Table

YEARS_AHEAD = tuple(range(1, MOST_SEASONS))
Z_80 = 1.2816  # standard errors on each side of an 80% interval

PROJECTIONS = Table(
    "projections",
    "One row per rated player and year ahead, from 1 to 4",
    {
        "player_id": PLAYER_ID,
        "years_ahead": (INT, "Whole years from the rating date"),
        "rating": (FLOAT, "The impact expected then, if the player is still playing in these competitions"),
        "std_error": (FLOAT, "How far impact may have moved from that; 1.28 of them each way make an 80% interval"),
        "p_playing": (FLOAT, "The chance that age has not ended the player's time at this level by then"),
    },
)
PLAYER_VALUES = Table(
    "player_values",
    "One row per rated player with a market value from the two years before the rating date",
    {
        "player_id": PLAYER_ID,
        "value_eur": (FLOAT, "The latest market value, which is an estimate and not a fee"),
        "valued_on": (DATE, "Its date"),
        "usual_value_eur": (
            FLOAT,
            "What players of that impact, age and role usually cost; NULL if too little is known",
        ),
        "verdict": (TEXT, "cheap or dear: in the fifth of players furthest below or above that; otherwise fair"),
    },
)
