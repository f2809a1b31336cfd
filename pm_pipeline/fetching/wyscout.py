"""Wyscout's open data, on figshare."""

from pm_pipeline.fetching.downloader import Downloader
from pm_pipeline.fetching.host import Host

HOST = Host(
    "wyscout",
    ("https://ndownloader.figshare.com/files", "https://api.figshare.com/v2/file/download"),
    "Wyscout's open data is CC BY 4.0. Cite Pappalardo et al., Scientific Data 6:236 (2019).",
    "Or download Teams, Players, Matches and Events by hand, at https://doi.org/10.6084/m9.figshare.c.4415000.",
)
FILES = {"teams.json": 15073697, "players.json": 15073721, "matches.zip": 14464622, "events.zip": 14464685}


def fetch(downloader: Downloader) -> None:
    for name, number in FILES.items():
        downloader.get_once(str(number), name)
