"""Walking through a home's report."""

from contextlib import contextmanager
from urllib.parse import quote

from pm_pipeline.api import Ratings


@contextmanager
def opened(chromium, home, width=1280):
    """Any console error, dialog or request beyond the disk fails the test."""
    page, faults = chromium.new_page(viewport={"width": width, "height": 900}, offline=True), []
    page.on("console", lambda message: faults.append(message.text) if message.type == "error" else None)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on(
        "request",
        lambda request: None if request.url.startswith(("file:", "data:", "blob:")) else faults.append(request.url),
    )
    page.goto(home.report.as_uri())
    page.wait_for_selector("main[data-page=shortlist]")
    yield page
    page.close()
    assert faults == []


def every_page(page, home):
    """Opens each in turn, and checks that nothing is wider than the screen."""
    with Ratings(home.root) as ratings:
        best = ratings.top().row(0, named=True)
        club = ratings.table("clubs").filter(team=best["team"]).row(0, named=True)
    ids = {"player": best["player_id"], "club": club["team_id"], "match": club["latest_match_id"]}
    for name in ("player", "shortlist", "club", "leagues", "years", "matches", "match", "trust"):
        page.goto(f"{home.report.as_uri()}#/{name}/{quote(ids.get(name, ''), safe='')}")
        page.wait_for_selector(f"main[data-page={name}]")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), name
        yield name
