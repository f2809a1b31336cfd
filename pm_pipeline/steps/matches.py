"""From the files that were read to one set of sound matches."""

import datetime as dt

import polars as pl

from pm_pipeline.feeds.discovery.catalogue import REFERENCE
from pm_pipeline.feeds.repeats import merge_deliveries
from pm_pipeline.feeds.schema import FIFA_ROWS, MATCH_TABLES, ODDS_ROWS, Feed
from pm_pipeline.linking import schema
from pm_pipeline.linking.fifa import link_keepers
from pm_pipeline.linking.link import LINKED_TABLES, link, linked_corpus
from pm_pipeline.linking.odds import link_odds
from pm_pipeline.linking.overrides import read_overrides
from pm_pipeline.steps.engine import Run, Step, view
from pm_pipeline.stints.build import build_stints
from pm_pipeline.stints.corpus import Corpus
from pm_pipeline.stints.schema import STINT_TABLES
from pm_pipeline.table import Frames, digest


@view
def overrides(run: Run) -> pl.DataFrame:
    return read_overrides(run.home.overrides_file)


@view
def linked(run: Run) -> Frames:
    return run.read(LINKED_MATCHES)


@view
def corpus(run: Run) -> Corpus:
    return linked_corpus(run.read(STINTS), linked(run))


@view
def known(run: Run) -> Corpus:
    """The matches that may be learned from."""
    return corpus(run).before(run.settings.rating_date or dt.date.max)


@view
def keeper_ratings(run: Run) -> pl.DataFrame:
    return run.read(KEEPER_SKILLS)["keeper_ratings"]


def _raw_feed(run: Run, partition: str) -> Frames:
    return merge_deliveries(run.catalogue.read_parts(run.home, partition)).frames()


def _odds(run: Run) -> Frames:
    rows = ODDS_ROWS.concat(feed.odds_rows for feed in run.catalogue.read_parts(run.home, REFERENCE))
    return {"odds": link_odds(linked(run)["matches"], rows)}


def _keeper_skills(run: Run) -> Frames:
    rows = FIFA_ROWS.concat(feed.fifa_rows for feed in run.catalogue.read_parts(run.home, REFERENCE))
    return link_keepers(corpus(run), rows, linked(run)["links"], overrides(run))


RAW_FEED = Step(
    "raw_feed",
    "sources",
    "One row per listed match, with its line-ups, events and shots, in the same shape whatever the provider.",
    _raw_feed,
    MATCH_TABLES,
    is_partitioned=True,
    reads=lambda run, partition: run.catalogue.fingerprint(partition),
)
STINTS = Step(
    "stints",
    "matches",
    "One row per spell with the same players on the pitch. An unsound match is rejected with its reason.",
    lambda run, partition: build_stints(Feed.of(run.read(RAW_FEED, partition))),
    STINT_TABLES,
    needs=[RAW_FEED],
    is_partitioned=True,
)
LINKED_MATCHES = Step(
    "linked_matches",
    "matches",
    "One row per accepted match over all feeds, with each player, club and league under one id.",
    lambda run: link(run.read(STINTS), run.settings.feed_preference, overrides(run)),
    LINKED_TABLES,
    needs=[STINTS],
    settings=["feed_preference", "rating_date"],  # every later step sees matches through `known`
    reads=lambda run: digest(overrides(run)),
)
ODDS = Step(
    "odds",
    "matches",
    "One row per match and bookmaker, with the margin removed.",
    _odds,
    [schema.ODDS],
    needs=[LINKED_MATCHES],
    reads=lambda run: run.catalogue.fingerprint(REFERENCE),
)
KEEPER_SKILLS = Step(
    "keeper_skills",
    "matches",
    "One row per goalkeeper and edition of EA FIFA, where the home holds such a table.",
    _keeper_skills,
    [schema.KEEPER_RATINGS, schema.FIFA_LINKS],
    needs=[LINKED_MATCHES],
    reads=lambda run: run.catalogue.fingerprint(REFERENCE),
    version=lambda frames: digest(frames["keeper_ratings"]),
)
