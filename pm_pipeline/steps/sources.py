"""What the user delivered, as the last scan found it. Each has a data version that follows its content alone."""

from collections.abc import Sequence

import polars as pl

from pm_pipeline.errors import FeedError
from pm_pipeline.feeds.discovery.catalogue import PROBLEMS, REFERENCE, SOURCE_FILES, parsed_folder
from pm_pipeline.feeds.repeats import merge_deliveries
from pm_pipeline.feeds.schema import (
    FIFA_ROWS,
    LEAGUES,
    LISTED_MATCHES,
    MATCH_TABLES,
    MEMBERSHIPS,
    ODDS_ROWS,
    PROFILES,
    TRANSFERS,
    VALUATIONS,
)
from pm_pipeline.graph.delivered import Delivered
from pm_pipeline.graph.inputs import Inputs
from pm_pipeline.graph.step import Source, check
from pm_pipeline.linking.overrides import OVERRIDES
from pm_pipeline.store.recent import RECENT
from pm_pipeline.table import TEXT, Frames, Table, digest

PARTITION = (TEXT, "league/season, as its feed names it")
STATES = Table("states", "One row per league-season", {"partition": PARTITION, "state": (TEXT, "ok, stale or failed")})
FOUND = Table(
    "league_seasons", "One row per league-season", {"partition": PARTITION, "inputs": (TEXT, "A digest of its data")}
)


@check("error")
def all_files_are_readable(_: Inputs, frames: Frames) -> pl.DataFrame:
    """A league-season with an unreadable file keeps its last good data, and is stale until the file is mended."""
    return frames[PROBLEMS.name].filter(pl.col("level").is_in(["failed", "stale"]))


def _files(delivered: Delivered, *_: object) -> Frames:
    catalogue = delivered.catalogue
    states = STATES.from_rows({"partition": key, "state": state} for key, state in catalogue.states.items())
    return {SOURCE_FILES.name: catalogue.file_rows(), PROBLEMS.name: catalogue.problem_rows(), STATES.name: states}


def _league_seasons(delivered: Delivered, *_: object) -> Frames:
    catalogue = delivered.catalogue
    return {
        FOUND.name: FOUND.from_rows(
            {"partition": key, "inputs": catalogue.fingerprint(key)} for key in catalogue.partitions
        )
    }


def _reference(name: str, providers: Sequence[str], tables: Sequence[Table], description: str) -> Source:
    """The rows of the earlier providers come first."""

    def read(delivered: Delivered, *_: object) -> Frames:
        """A run shows these rows in two of its jobs, and then links them."""
        place = parsed_folder(delivered.home) / name / fingerprint(delivered, None)
        return RECENT.recall(place, lambda: in_order(delivered))

    def in_order(delivered: Delivered) -> Frames:
        feeds = [
            delivered.catalogue.of_provider(each).read_parts(delivered.home, REFERENCE, tables) for each in providers
        ]
        return {
            table.name: table.concat(
                table.concat(getattr(feed, table.name) for feed in of_one).sort(pl.all()) for of_one in feeds
            )
            for table in tables
        }

    def fingerprint(delivered: Delivered, _: None) -> str:
        return digest([delivered.catalogue.of_provider(each).fingerprint(REFERENCE) for each in providers])

    return Source(
        name=name,
        group="sources",
        description=description,
        module=__name__,
        tables=tables,
        fingerprint=fingerprint,
        read=read,
    )


def _feed(delivered: Delivered, partition: str, wanted: Sequence[Table]) -> Frames:
    """Merging compares every table, but the list of matches can be had from itself."""
    needed = wanted if list(wanted) == [LISTED_MATCHES] else ()
    return merge_deliveries(delivered.catalogue.read_parts(delivered.home, partition, needed)).frames()


def _manual_links(delivered: Delivered, *_: object) -> Frames:
    if isinstance(delivered.manual_links, FeedError):
        raise delivered.manual_links
    return {OVERRIDES.name: delivered.manual_links}


source_files = Source(
    name="source_files",
    group="sources",
    description="One row per source file that was read. Start here: put files in the home's `landing/` folder. "
    "Materialising this reads what is new, and records the other sources that changed.",
    module=__name__,
    tables=[SOURCE_FILES, PROBLEMS, STATES],
    checks=[all_files_are_readable],
    fingerprint=lambda delivered, _: delivered.fingerprint,
    read=_files,
)
league_seasons = Source(
    name="league_seasons",
    group="sources",
    description="One row per league and season in the source files. Each is a partition.",
    module=__name__,
    tables=[FOUND],
    fingerprint=lambda delivered, _: digest(_league_seasons(delivered)[FOUND.name]),
    read=_league_seasons,
)
raw_feed = Source(
    name="raw_feed",
    group="sources",
    description="One row per listed match, with its line-ups, events and shots, in one shape for all providers. "
    "It is what `source_files` last read.",
    module=__name__,
    tables=MATCH_TABLES,
    is_partitioned=True,
    fingerprint=lambda delivered, partition: delivered.catalogue.fingerprint(partition),
    read=_feed,
)
raw_odds = _reference("raw_odds", ["odds"], [ODDS_ROWS], "One row per match and bookmaker in the odds files.")
raw_fifa = _reference("raw_fifa", ["fifa"], [FIFA_ROWS], "One row per player and edition in EA FIFA's tables.")
raw_valuations = _reference(
    "raw_valuations", ["tables", "transfermarkt"], [VALUATIONS], "One row per dated market value in the source files."
)
raw_leagues = _reference(
    "raw_leagues",
    ["tables", "transfermarkt", "espn"],
    [LEAGUES],
    "One row per league whose country and tier a source gives.",
)
raw_profiles = _reference(
    "raw_profiles",
    ["tables", "transfermarkt", "api-football"],
    [PROFILES, MEMBERSHIPS, TRANSFERS],
    "One row per player that a source describes apart from any match, such as by their birth date or contract.",
)
manual_links = Source(
    name="manual_links",
    group="sources",
    description="One row per line of `links.csv`, which settles which players, clubs and leagues are the same.",
    module=__name__,
    tables=[OVERRIDES],
    fingerprint=lambda delivered, _: digest(delivered.manual_links),
    read=_manual_links,
)
SCANNED = (league_seasons, raw_feed, raw_odds, raw_fifa, raw_valuations, raw_leagues, raw_profiles)  # what a scan finds
