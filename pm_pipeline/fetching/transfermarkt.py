"""The open data set of Transfermarkt's tables."""

from collections.abc import Iterator

from pm_pipeline.feeds.discovery.catalogue import Catalogue
from pm_pipeline.fetching.downloader import Downloader, MissingError
from pm_pipeline.fetching.host import Host
from pm_pipeline.home import Home

HOST = Host(
    "transfermarkt",
    ("https://pub-e682421888d945d684bcae8890b0ec20.r2.dev/data",),
    "Transfermarkt's data comes from github.com/dcaribou/transfermarkt-datasets, under CC0.",
    "Or download its tables by hand, at https://www.kaggle.com/datasets/davidcariboo/player-scores.",
)
# Games come last, so that a fetch that breaks off lists none whose line-ups have not arrived.
TABLES = ("competitions", "clubs", "players", "player_valuations", "transfers", "game_lineups", "game_events", "games")
DISPENSABLE = ("clubs", "transfers")
FIRST_SEASONS = 4  # the newest may have only just begun


def fetch(downloader: Downloader) -> Iterator[str]:
    """It yields what the user should know."""
    for table in TABLES:
        try:
            downloader.get(f"{table}.csv.gz", f"{table}.csv.gz")
        except MissingError as error:
            if table not in DISPENSABLE:
                raise
            yield f"{error.cause} The rest is fetched without it."


def choose_at_first(home: Home) -> Iterator[str]:
    """Recent seasons alone, unless the user has chosen, or has some of its matches already."""
    settings = home.settings()
    if "transfermarkt" not in settings.model_fields_set and not Catalogue.load(home).of_provider(HOST.name).deliveries:
        home.remember("transfermarkt", {"last_seasons": FIRST_SEASONS})
        yield f"The last {FIRST_SEASONS} seasons will be read. For every season: plusminus fetch transfermarkt --all"
