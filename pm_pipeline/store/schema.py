"""The published warehouse's tables."""

import polars as pl

from pm_pipeline.evaluation import schema as evaluation
from pm_pipeline.feeds import schema as feeds
from pm_pipeline.feeds.discovery.catalogue import PROBLEMS, SOURCE_FILES
from pm_pipeline.forecasting import schema as forecasting
from pm_pipeline.inplay import schema as inplay
from pm_pipeline.linking import schema as linking
from pm_pipeline.ratings import schema as ratings
from pm_pipeline.ratings.outputs.players import PLAYERS
from pm_pipeline.recruitment import schema as recruitment
from pm_pipeline.stints import schema as stints
from pm_pipeline.table import BOOL, DATE, INT, TEXT, Table
from pm_pipeline.xg import schema as xg

STINTS = Table(
    "stints",
    stints.STINTS.description,
    {
        **stints.STINTS.columns,
        "home_players": (pl.List(pl.String), "The home side's players on the pitch"),
        "away_players": (pl.List(pl.String), "The away side's players on the pitch"),
        **inplay.STINT_TARGETS.columns,
    },
)
SHOTS = Table("shots", feeds.SHOTS.description, {**stints.PLACED_SHOTS.columns, **xg.SHOT_XG.columns})
FIT = Table(
    "fit",
    "One row: what made this warehouse",
    {
        "rating_date": (DATE, "The ratings use matches before this day"),
        "is_simulated": (BOOL, "The matches were made by the simulator"),
        "settings": (TEXT, "The settings used, as JSON"),
        "inputs": (TEXT, "A digest of the source data and of plusminus.toml"),
        "release": (TEXT, "The version of pm-pipeline"),
        "code_version": (TEXT, "A digest of its code"),
        "format_version": (TEXT, "The format of the home"),
        "published_at": (pl.Datetime("us"), "When, in UTC"),
    },
)
LEAGUE_SEASONS = Table(
    "league_seasons",
    "One row per league and season that the sources hold",
    {
        "partition": (TEXT, "league/season, as its feed names it"),
        "state": (TEXT, "ok; stale: a file is unreadable and its last good data is in use; or failed: never read"),
        "loaded": (INT, "Matches accepted"),
        "rejected": (INT, "Unsound matches"),
        "without_xg": (INT, "Accepted matches whose shots were left out as doubtful"),
        "waiting": (INT, "Listed matches that are unplayed, or whose file has not arrived"),
        "duplicates": (INT, "Matches that count through another feed or id"),
        "last_date": (DATE, "The day of its latest sound match"),
        "inputs": (TEXT, "A digest of its data"),
    },
)
FEEDS = Table(
    "feeds",
    "One row per feed that has a sound match, and one each for the odds and the market values",
    {
        "feed": (TEXT, "Its name, as in the ids"),
        "last_date": (DATE, "The day of its latest match, or of the latest value"),
    },
)
NOTES = Table("notes", "One row per caution about this fit", {"note": (TEXT, "In a sentence")})

WAREHOUSE_TABLES = (
    ratings.RATINGS,
    ratings.MODELS,
    PLAYERS,
    ratings.CLUBS,
    ratings.RATING_HISTORY,
    ratings.STARTER_RATINGS,
    ratings.MATCH_FEATURES,
    ratings.RATING_DRAWS,
    recruitment.PROJECTIONS,
    recruitment.PLAYER_VALUES,
    forecasting.FIXTURE_FORECASTS,
    forecasting.FIXTURE_SCORELINES,
    forecasting.EXPECTED_LINEUPS,
    forecasting.CLUB_LEVELS,
    forecasting.SEASON_FORECASTS,
    forecasting.SEASON_FORMATS,
    ratings.EFFECTS,
    ratings.LEAGUE_STRENGTHS,
    ratings.LEAGUE_GAPS,
    ratings.PAIRS,
    ratings.PLAYERS_OF_THE_YEAR,
    ratings.BASIC_PLUS_MINUS,
    ratings.ADJUSTED_PLUS_MINUS,
    ratings.TEAM_STRENGTHS,
    feeds.MATCHES,
    stints.REJECTED_MATCHES,
    stints.MATCH_FINDINGS,
    STINTS,
    stints.APPEARANCES,
    stints.GOALS,
    stints.DISMISSALS,
    SHOTS,
    inplay.WIN_PROBABILITIES,
    inplay.INPLAY,
    xg.XG_SCORES,
    xg.XG_FEATURE_GAINS,
    xg.XG_CALIBRATION,
    evaluation.TUNING_GRID,
    evaluation.FORECASTS,
    evaluation.BACKTEST_SCORES,
    evaluation.FORECAST_CALIBRATION,
    evaluation.RELIABILITY,
    evaluation.PLAYER_TESTS,
    ratings.CONVERGENCE,
    linking.ODDS,
    feeds.VALUATIONS,
    linking.FIFA_RATINGS,
    feeds.LEAGUES,
    feeds.TRANSFERS,
    linking.KEEPER_RATINGS,
    linking.LINKS,
    linking.FIFA_LINKS,
    FIT,
    NOTES,
    LEAGUE_SEASONS,
    FEEDS,
    SOURCE_FILES,
    PROBLEMS,
)
