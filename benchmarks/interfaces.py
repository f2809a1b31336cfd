"""A finished home, through each way that users call on it: the commands, the API, the report and Dagster's UI."""

import shlex
import time

from benchmarks.common import print_table, timed
from pm_pipeline.api import Ratings
from tests.support.homes import plusminus
from tests.support.pages import every_page, opened, visit
from tests.support.servers import browser, daemon, wait_until


def report_questions(home):
    with Ratings(home.root) as ratings:
        first, second = ratings.top(position="MF").unique("team", maintain_order=True).head(2).to_dicts()
        player, other, club, rival = first["player_id"], second["player_id"], first["team_id"], second["team_id"]
        questions = {
            "top": ([], ratings.top),
            "player": ([player], lambda: ratings.player(player)),
            "compare": ([player, other], lambda: ratings.compare(player, other)),
            "pairs": ([player], lambda: ratings.pairs(player)),
            "leagues": ([], ratings.leagues),
            "predict": ([club, rival], lambda: ratings.predict(club, rival)),
            "squad": ([club], lambda: ratings.squad(club)),
            "lineup": ([club, "--in", other], lambda: ratings.lineup(club, other)),
            "replace": ([player], lambda: ratings.replace(player)),
            "status": ([], None),
            "run": ([], None),
        }
        rows = [
            (name, _command_seconds(home, name, *arguments), f"{timed(call)[0]:.2f}" if call else "")
            for name, (arguments, call) in questions.items()
        ]
    print_table(["Question", "As a command, s", "In Python, s"], rows)


def _command_seconds(home, *arguments):
    seconds, result = min(
        (timed(lambda: plusminus(*arguments, "--home", home.root)) for _ in range(2)), key=lambda each: each[0]
    )
    assert result.returncode == 0, f"{shlex.join(arguments)}: {result.stderr}"
    return f"{seconds:.1f}"


def report_pages(home):
    with browser() as chromium:
        started = time.perf_counter()
        with opened(chromium, home) as page:
            seconds = {"Opening it": time.perf_counter() - started}
            seconds["Filtering the shortlist"] = timed(lambda: visit(page, "shortlist", position="CB"))[0]
            pages, each = every_page(page, home), {}
            next(pages)  # it first looks up whom to show
            while (drawn := timed(lambda: next(pages, None)))[1]:
                each[drawn[1]] = drawn[0]
    slowest = max(each, key=each.get)
    seconds[f"The slowest page ({slowest})"] = each[slowest]
    print_table(["The report", "Seconds"], [(name, f"{took:.2f}") for name, took in seconds.items()])


def report_daemon(home, deliver):
    """`deliver` writes a change to the sources."""
    with daemon(home) as ui:
        ui.until_it_says("Up to date.")
        published = home.report.stat().st_mtime_ns
        deliver()
        sensor, _ = timed(lambda: wait_until(lambda: home.report.stat().st_mtime_ns != published, "it is refitted"))
        ui.until_it_says("Up to date.")
        what = '{assetSelection: [{path: ["stint_targets"]}], allPartitions: true}'
        ui.ask(f"mutation {{ launchPartitionBackfill(backfillParams: {what}) {{ __typename }} }}")
        backfill, _ = timed(ui.until_the_backfill_ends)
    rows = {"From a file landing to the new report": sensor, "A backfill of every season's targets": backfill}
    print_table(["With `plusminus ui` running", "Seconds"], [(name, f"{took:.0f}") for name, took in rows.items()])
