"""Walking through a home's report."""

from contextlib import contextmanager
from urllib.parse import quote, urlencode

from pm_pipeline.api import Ratings

PAGES = (
    "player",
    "shortlist",
    "compare",
    "replace",
    "brief",
    "clubs",
    "club",
    "leagues",
    "fixtures",
    "season",
    "years",
)
PAGES += ("matches", "match", "trust")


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


def visit(page, name, of="", **choices):
    """And waits until it is drawn."""
    page.evaluate("delete document.querySelector('main').dataset.page")
    page.evaluate("hash => { location.hash = hash }", f"#/{name}/{quote(of, safe='')}?{urlencode(choices, doseq=True)}")
    page.wait_for_selector("main[data-page]")


def every_page(page, home):
    """Opens each in turn, and checks that nothing is wider than the screen."""
    with Ratings(home.root) as ratings:
        best = ratings.top().row(0, named=True)
        club = ratings.table("clubs").filter(team=best["team"]).row(0, named=True)
    ids = dict.fromkeys(["player", "replace", "brief"], best["player_id"])
    ids |= {"club": club["team_id"], "match": club["latest_match_id"]}
    for name in PAGES:
        visit(page, name, ids.get(name, ""))
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), name
        yield name
