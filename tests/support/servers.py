"""The daemon, a browser and other servers, each started by the test that needs it and stopped by its id."""

import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import dagster as dg
import httpx
import pytest
from playwright.sync_api import sync_playwright

from tests.support.homes import PLUSMINUS

QUIET_CHROMIUM = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


def program(*names):
    """CI must have it. Elsewhere the test is skipped."""
    found = next(filter(None, map(shutil.which, names)), None)
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {names[0]} on PATH")
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, what, seconds=300):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(1)  # each look costs the server time
    return found


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def running(command, log, **options):
    with log.open("a") as output:
        process = subprocess.Popen(
            list(map(str, command)), stdout=output, stderr=output, start_new_session=True, **options
        )
    try:
        yield process
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(40)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


class Daemon:
    def __init__(self, home, port):
        self.home, self.url = home, f"http://127.0.0.1:{port}"

    def ask(self, query):
        answer = httpx.post(f"{self.url}/graphql", json={"query": query}, timeout=120, trust_env=False).json()
        assert "errors" not in answer, answer
        return answer["data"]

    def runs(self, job=None, status=None):
        """The oldest first."""
        found = self.ask("{ runsOrError { ... on Runs { results { runId jobName status tags { key value } } } } }")
        rows = [
            row | {"tags": {tag["key"]: tag["value"] for tag in row["tags"]}} for row in found["runsOrError"]["results"]
        ]
        return [row for row in reversed(rows) if job in (None, row["jobName"]) and status in (None, row["status"])]

    def sensor(self):
        nodes = self.ask(
            "{ repositoriesOrError { ... on RepositoryConnection { nodes { sensors { sensorState {"
            " id status ticks(limit: 3) { timestamp skipReason } } } } } } }"
        )["repositoriesOrError"].get("nodes")
        return nodes[0]["sensors"][0]["sensorState"] if nodes else {"ticks": []}

    def unsynced(self):
        """The assets, and `asset season` for the partitions, that the UI shows as out of date or missing."""
        nodes = self.ask("{ assetNodes { assetKey { path } isPartitioned partitionKeys staleStatus } }")["assetNodes"]
        found = {node["assetKey"]["path"][0] for node in nodes if node["staleStatus"] != "FRESH"} - {"xg_study"}
        for node in (node for node in nodes if node["isPartitioned"]):
            (name,) = node["assetKey"]["path"]
            query = f'{{ assetNodes(assetKeys: [{{path: ["{name}"]}}]) {{ staleStatusByPartition }} }}'
            statuses = zip(
                node["partitionKeys"], self.ask(query)["assetNodes"][0]["staleStatusByPartition"], strict=True
            )
            found |= {f"{name} {key.split('/')[1]}" for key, status in statuses if status != "FRESH"}
        return found

    def stop_sensor(self):
        self.ask(f'mutation {{ stopSensor(id: "{self.sensor()["id"]}") {{ __typename }} }}')

    def until_the_backfill_ends(self):
        def ended():
            found = self.ask("{ partitionBackfillsOrError { ... on PartitionBackfills { results { status } } } }")
            return [
                row["status"] for row in found["partitionBackfillsOrError"]["results"] if row["status"] != "REQUESTED"
            ]

        return wait_until(ended, "the backfill ends", 900)[0]

    def until_it_says(self, words):
        """Waits for a sensor tick that begins after now."""
        since = time.time()

        def reasons():
            return [
                t["skipReason"]
                for t in self.sensor()["ticks"]
                if t["timestamp"] > since and words in (t["skipReason"] or "")
            ]

        return wait_until(reasons, f"the sensor says {words!r}", 600)[0]


@contextmanager
def daemon(home, command=None, **options):
    port = free_port()
    with running(
        [*(command or [*PLUSMINUS, "ui", "--home", home.root]), "--port", port], home.root.parent / "ui.log", **options
    ):
        wait_until(lambda: is_listening(port), "the UI is up")
        yield Daemon(home, port)


@contextmanager
def browser():
    with sync_playwright() as driver:
        yield driver.chromium.launch(
            executable_path=program("chromium", "chromium-browser", "google-chrome"), args=QUIET_CHROMIUM
        )


def instance_of(home):
    return dg.DagsterInstance.from_config(str(home.dagster))
