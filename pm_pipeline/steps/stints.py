"""Each league-season's matches, checked and cut into stints."""

from pm_pipeline.feeds.schema import Feed
from pm_pipeline.graph.inputs import Inputs
from pm_pipeline.graph.step import step
from pm_pipeline.steps.sources import raw_feed
from pm_pipeline.stints.build import build_stints
from pm_pipeline.stints.schema import STINT_TABLES
from pm_pipeline.table import Frames


@step("matches", STINT_TABLES, [raw_feed], is_partitioned=True)
def stints(inputs: Inputs) -> Frames:
    """One row per spell with the same players on the pitch. An unsound match is rejected with its reason."""
    return build_stints(Feed.of(inputs.read(raw_feed)))
