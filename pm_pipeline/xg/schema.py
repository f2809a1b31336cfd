"""The tables about expected goals."""

from pm_pipeline.feeds.schema import MATCH_ID, SHOT_TYPES
from pm_pipeline.table import DATE, FLOAT, INT, TEXT, Column, Table

SHOT_TYPE: Column = (TEXT, ", ".join(SHOT_TYPES))

SHOT_XG = Table(
    "shot_xg",
    "One row per shot",
    {
        "match_id": MATCH_ID,
        "shot": (INT, "The shot's number in its match, from 1"),
        "xg": (FLOAT, "The chance of a goal, from a model that never saw this match"),
    },
)
XG_SCORES = Table(
    "xg_scores",
    "One row per shot type and model family: the family in use, or all four after `plusminus study`",
    {
        "shot_type": SHOT_TYPE,
        "family": (TEXT, "A model family, `default_formula`, or `baseline` for the type's scoring rate"),
        "brier": (FLOAT, "Mean squared error on shots that the model did not see"),
        "shots": (INT, "Shots scored"),
        "goals": (INT, "Goals among them"),
        "last_date": (DATE, "The day of the latest of them"),
    },
)
XG_FEATURE_GAINS = Table(
    "xg_feature_gains",
    "One row per shot type and group of features, after `plusminus study`",
    {
        "shot_type": SHOT_TYPE,
        "feature": (TEXT, "The group of features"),
        "gain_alone": (FLOAT, "How far it lowers the baseline's Brier score on its own"),
        "gain_last": (FLOAT, "How far it lowers the Brier score of a logistic model that has all the others"),
        "gain_last_error": (FLOAT, "The standard error of gain_last"),
    },
)
XG_CALIBRATION = Table(
    "xg_calibration",
    "One row per band of xG",
    {
        "xg": (FLOAT, "Mean xG of the band's shots"),
        "scored": (FLOAT, "The share of them that were goals"),
        "shots": (INT, "Shots in the band"),
    },
)
