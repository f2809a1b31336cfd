"""What others say of the matches, players and leagues."""

from pm_pipeline.feeds.schema import LEAGUES, VALUATIONS
from pm_pipeline.graph.inputs import Inputs
from pm_pipeline.graph.step import step, view
from pm_pipeline.linking import schema
from pm_pipeline.linking.fifa import link_overall_ratings
from pm_pipeline.linking.odds import link_odds
from pm_pipeline.linking.reference import link_tiers, link_valuations
from pm_pipeline.ratings.design.outside import USE_SETTINGS, Outside
from pm_pipeline.steps.matches import corpus, linked
from pm_pipeline.steps.sources import manual_links, raw_fifa, raw_leagues, raw_odds, raw_valuations
from pm_pipeline.table import Frames


@step("outside", [schema.ODDS], [linked, raw_odds])
def odds(inputs: Inputs) -> Frames:
    """One row per match and bookmaker, with the margin removed."""
    return {"odds": link_odds(linked(inputs)["matches"], inputs.read(raw_odds)["odds_rows"])}


@step("outside", [VALUATIONS], [linked, raw_valuations])
def valuations(inputs: Inputs) -> Frames:
    """One row per player of the home and dated market value."""
    ids, links = linked(inputs)["people"]["player_id"], linked(inputs)["links"]
    return {"valuations": link_valuations(inputs.read(raw_valuations)["valuations"], ids, links)}


@step("outside", [schema.FIFA_RATINGS], [corpus, raw_fifa, manual_links])
def fifa_ratings(inputs: Inputs) -> Frames:
    """One row per player and edition of EA FIFA: their overall rating."""
    rows, overrides = inputs.read(raw_fifa)["fifa_rows"], inputs.read(manual_links)["overrides"]
    return {"fifa_ratings": link_overall_ratings(corpus(inputs), rows, linked(inputs)["links"], overrides)}


@step("outside", [LEAGUES], [linked, raw_leagues])
def leagues(inputs: Inputs) -> Frames:
    """One row per league whose country and tier are known, from a `leagues` table or from its name."""
    return {
        "leagues": link_tiers(inputs.read(raw_leagues)["leagues"], linked(inputs)["matches"], linked(inputs)["links"])
    }


@view(odds, valuations, fifa_ratings, leagues, linked)
def all_outside(inputs: Inputs) -> Outside:
    tables = {each.name: inputs.read(each)[each.name] for each in (odds, valuations, fifa_ratings, leagues)}
    return Outside(**tables, transfers=linked(inputs)["transfers"])


@view(all_outside, settings=USE_SETTINGS)
def outside(inputs: Inputs) -> Outside:
    """All that the settings let the models use."""
    return all_outside(inputs).as_allowed(inputs.settings)
