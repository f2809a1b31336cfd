"""One set of sound matches from all league-seasons and feeds, and what is linked to them."""

import datetime as dt

import polars as pl

from pm_pipeline.graph.inputs import Inputs
from pm_pipeline.graph.step import check, step, view
from pm_pipeline.linking import schema
from pm_pipeline.linking.fifa import link_keepers
from pm_pipeline.linking.link import LINKED_TABLES, READ_TO_LINK, link, linked_corpus
from pm_pipeline.steps.sources import league_seasons, manual_links, raw_fifa, raw_profiles
from pm_pipeline.steps.stints import stints
from pm_pipeline.stints.corpus import Corpus
from pm_pipeline.table import Frames, digest


@check("warning")
def no_match_is_rejected(_: Inputs, frames: Frames) -> pl.DataFrame:
    """Lists each unsound match with its reason."""
    return frames["rejected_matches"]


@check("warning")
def no_match_needs_mending(_: Inputs, frames: Frames) -> pl.DataFrame:
    """Lists each accepted match that was repaired or lost its xG, with the reason."""
    return frames["match_findings"]


@check("blocking")
def stint_goals_add_up(inputs: Inputs, frames: Frames) -> pl.DataFrame:
    """In every accepted match, the stints' goals must add up to the score."""
    scored = inputs.read(stints, stints.table.part("match_id", "home_goals", "away_goals"))["stints"]
    totals = scored.group_by("match_id").sum()
    return frames["matches"].select(totals.columns).join(totals, on=totals.columns, how="anti")


@step(
    "matches",
    LINKED_TABLES,
    [league_seasons, stints, raw_profiles, manual_links],
    settings=["feed_preference"],
    checks=[no_match_is_rejected, no_match_needs_mending, stint_goals_add_up],
)
def linked_matches(inputs: Inputs) -> Frames:
    """One row per accepted match over all feeds, with each player, club and league under one id."""
    frames = inputs.read(stints, *READ_TO_LINK) | inputs.read(raw_profiles)
    return link(frames, inputs.settings.feed_preference, inputs.read(manual_links)["overrides"])


@view(linked_matches)
def linked(inputs: Inputs) -> Frames:
    return inputs.read(linked_matches)


@view(stints, linked)
def corpus(inputs: Inputs) -> Corpus:
    tables = {table.name: table for table in stints.tables}
    return linked_corpus(lambda name: inputs.read(stints, tables[name])[name], linked(inputs))


@view(corpus, settings=["rating_date"])
def known(inputs: Inputs) -> Corpus:
    """The matches that may be learned from."""
    return corpus(inputs).before(inputs.settings.rating_date or dt.date.max)


@step(
    "matches",
    [schema.KEEPER_RATINGS, schema.FIFA_LINKS],
    [corpus, raw_fifa, manual_links],
    version=lambda frames: digest(frames["keeper_ratings"]),
)
def keeper_skills(inputs: Inputs) -> Frames:
    """One row per goalkeeper and edition of EA FIFA, where the home holds such a table."""
    rows, overrides = inputs.read(raw_fifa)["fifa_rows"], inputs.read(manual_links)["overrides"]
    return link_keepers(corpus(inputs), rows, linked(inputs)["links"], overrides)


@view(keeper_skills)
def keeper_ratings(inputs: Inputs) -> pl.DataFrame:
    return inputs.read(keeper_skills)["keeper_ratings"]
