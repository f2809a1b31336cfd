import pytest
from polars.testing import assert_frame_equal

from pm_pipeline.home import Home
from pm_pipeline.stints.schema import STINT_TABLES
from pm_pipeline.store import recent
from pm_pipeline.store.ahead import reading_stints_ahead
from pm_pipeline.store.assets import AssetStore
from pm_pipeline.store.database import read_tables
from pm_pipeline.store.recent import RECENT


@pytest.fixture(autouse=True)
def nothing_kept(rated_home):
    RECENT.clear()
    yield
    RECENT.clear()


def read_ahead(home):
    """The files that were kept."""
    with reading_stints_ahead(home):
        pass
    return [path for path in AssetStore.of(home).files("stints") if RECENT.find(path, "matches") is not None]


def test_what_is_read_ahead_is_what_each_file_holds(rated_home):
    stored = {path: read_tables([path], STINT_TABLES) for path in AssetStore.of(rated_home).files("stints")}
    assert len(stored) > 1
    assert read_ahead(rated_home) == list(stored)
    for path, frames in stored.items():
        for name, rows in frames.items():
            assert_frame_equal(RECENT.find(path, name), rows)


def test_reading_ahead_stops_when_there_is_no_room(rated_home, monkeypatch):
    monkeypatch.setattr(recent, "MOST_BYTES", 1)
    assert read_ahead(rated_home) == []


def test_a_file_that_cannot_be_read_is_left_to_the_run(tmp_path):
    home = Home.locate(tmp_path).create()
    AssetStore.of(home).put("stints", "League/2020", "key", "version", lambda path: path.write_bytes(b"junk" * 9000))
    assert read_ahead(home) == []
