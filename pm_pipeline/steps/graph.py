"""Every step, each after those it needs."""

from pm_pipeline.steps import evaluation, matches, ratings, targets

LOAD_STEPS = (matches.RAW_FEED, matches.STINTS)
REFIT_STEPS = (
    matches.LINKED_MATCHES,
    matches.ODDS,
    matches.KEEPER_SKILLS,
    targets.XG_MODEL,
    targets.INPLAY_MODEL,
    targets.SHOT_XG,
    targets.WIN_PROBABILITIES,
    targets.STINT_TARGETS,
    targets.XG_CALIBRATION,
    ratings.TUNING_GRID,
    ratings.RATINGS,
    ratings.PLAYER_LIST,
    ratings.RATING_HISTORY,
    ratings.PLAYERS_OF_THE_YEAR,
    ratings.BASIC_PLUS_MINUS,
    ratings.ADJUSTED_PLUS_MINUS,
    ratings.TEAM_STRENGTHS,
    evaluation.BACKTEST,
    evaluation.RELIABILITY,
)
STEPS = (*LOAD_STEPS, *REFIT_STEPS, targets.XG_STUDY)
