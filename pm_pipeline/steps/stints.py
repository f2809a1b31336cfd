"""Each league-season's matches, checked and cut into stints."""

from pm_pipeline.feeds.schema import Feed
from pm_pipeline.graph.inputs import Inputs
from pm_pipeline.graph.step import step
from pm_pipeline.processes import in_a_process
from pm_pipeline.steps.sources import raw_feed
from pm_pipeline.stints.build import build_stints
from pm_pipeline.stints.corpus import Corpus
from pm_pipeline.stints.schema import STINT_TABLES
from pm_pipeline.table import Frames


@step("matches", STINT_TABLES, [raw_feed], is_partitioned=True)
def stints(inputs: Inputs) -> Frames:
    """One row per spell with the same players on the pitch. An unsound match is rejected with its reason."""
    return in_a_process(build_stints, Feed.of(inputs.read(raw_feed)))


def own_season(inputs: Inputs, *tables: str) -> Corpus:
    """Of a partitioned step: its matches and these other tables. The rest are left empty."""
    wanted = [table for table in stints.tables if table.name in ("matches", *tables)]
    return Corpus.of({table.name: table.from_rows() for table in stints.tables} | inputs.read(stints, *wanted))
