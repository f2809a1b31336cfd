"""Downloads, from a server of the test's own."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from dagster_project.cli import app
from pm_pipeline.errors import PlusMinusError
from pm_pipeline.feeds import download
from tests.support import formats
from tests.support.homes import read_folder


@pytest.fixture
def server(monkeypatch):
    """`faults` lists, for a path, what goes wrong with its next requests."""
    site = SimpleNamespace(files={}, faults={}, asked=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            site.asked.append(self.path)
            fault, body = (site.faults.get(self.path) or [None]).pop(), site.files.get(self.path[1:], "").encode()
            self.send_response(503 if fault == "busy" else 200 if body else 404)
            self.send_header("Content-Length", len(body))
            self.end_headers()
            self.wfile.write(body[:5] if fault == "cut" else body)

        def log_message(self, *_):
            pass

    monkeypatch.setattr(download, "FIRST_PAUSE_SECONDS", 0)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        site.url = f"http://127.0.0.1:{running.server_port}"
        yield site
        running.shutdown()


def fetch(server, home, *arguments):
    return CliRunner().invoke(
        app, ["fetch", *arguments, "--base-url", server.url, "--home", str(home)], catch_exceptions=False
    )


def landed(home):
    return {
        path.relative_to(home / "landing").as_posix(): path.read_text()
        for path in (home / "landing").rglob("*")
        if path.is_file()
    }


def test_wyscout_is_fetched_whole_despite_a_busy_server_and_a_cut_connection(server, tmp_path):
    server.files = {str(number): f"all of {name}" for name, number in download.WYSCOUT_FILES.items()}
    server.faults = {"/14464685": ["cut", "busy"]}
    assert "CC BY 4.0" in fetch(server, tmp_path, "wyscout").output
    assert landed(tmp_path) == {f"wyscout/{name}": f"all of {name}" for name in download.WYSCOUT_FILES}


def test_a_download_that_keeps_failing_leaves_no_part_and_is_resumed(server, tmp_path):
    server.files = {str(number): f"all of {name}" for name, number in download.WYSCOUT_FILES.items()}
    server.faults = {"/14464685": ["cut"] * download.ATTEMPTS}
    with pytest.raises(PlusMinusError, match="run it again"):
        fetch(server, tmp_path, "wyscout")
    assert len(landed(tmp_path)) == 3
    server.asked.clear()
    fetch(server, tmp_path, "wyscout")
    assert server.asked == ["/14464685"]


def test_statsbomb_is_listed_and_then_fetched_by_season_with_its_terms(server, tmp_path):
    files = formats.statsbomb()
    files["matches/1/1.json"] = json.dumps(json.loads(files["matches/1/1.json"])[:1])
    cup = {"competition_id": 1, "country_name": "Nowhere", "competition_name": "Simulated Cup"}
    seasons = [cup | {"season_id": 1, "season_name": "2023/2024"}, cup | {"season_id": 2, "season_name": "2022/2023"}]
    server.files = files | {"competitions.json": json.dumps(seasons)}
    listing = fetch(server, tmp_path / "home", "statsbomb").output
    assert "2022/2023" in listing
    assert "no redistribution" in listing
    fetch(server, tmp_path / "home", "statsbomb", "--competition", "simulated cup", "--season", "2023-24")
    catalogue, frames = read_folder(tmp_path / "home" / "landing", tmp_path / "other")
    assert (frames["matches"]["match_id"].to_list(), catalogue.problems) == (["statsbomb:7"], [])


def test_odds_are_fetched_by_division_and_season(server, tmp_path):
    server.files = {"1920/E0.csv": "odds"}
    fetch(server, tmp_path, "odds", "--division", "e0", "--season", "2019/20")
    assert landed(tmp_path) == {"odds/1920/E0.csv": "odds"}
    with pytest.raises(PlusMinusError, match="answered 404"):
        fetch(server, tmp_path, "odds", "--division", "E9", "--season", "2019-20")
    with pytest.raises(PlusMinusError, match="is not one of"):
        fetch(server, tmp_path, "odds", "--division", "../x")
