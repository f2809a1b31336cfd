import datetime as dt
import os
import time
from types import SimpleNamespace

import pytest

from pm_pipeline.fetching import downloader
from pm_pipeline.home import Home
from tests.support.site import site


@pytest.fixture
def host(monkeypatch, command, tmp_path):
    """A site, and a home that fetches from it. Pauses are noted, and take no time."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    home, pauses = Home.locate(tmp_path / "home"), []

    def monotonic():
        return sum(pauses)

    monkeypatch.setattr(downloader, "time", SimpleNamespace(sleep=pauses.append, monotonic=monotonic, time=time.time))
    with site() as state:

        def fetch(*arguments):
            state.asked.clear()
            state.sent.clear()
            return command("fetch", *arguments, "--base-url", state.url, home=home)

        def landed():
            files = (path for path in home.landing.rglob("*") if path.is_file() and "validators" not in path.name)
            return {path.relative_to(home.landing).as_posix(): path.read_bytes() for path in files}

        def fetched_on(day):
            for path in home.landing.rglob("*"):
                os.utime(path, (dt.datetime.fromisoformat(f"{day}T20:00Z").timestamp(),) * 2)

        vars(state).update(home=home, pauses=pauses, fetch=fetch, landed=landed, fetched_on=fetched_on)
        yield state
