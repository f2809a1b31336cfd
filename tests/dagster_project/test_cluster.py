"""Two Celery workers, with Postgres and Redis, all on 127.0.0.1."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import dagster as dg
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from dagster_project.instance import CLI_TAG, open_instance
from dagster_project.timeout import LIMIT_TAG, NO_LIMIT
from pm_pipeline.home import Home
from tests.support.homes import PLUSMINUS, only, refresh, table_of, with_tables, write_tables
from tests.support.servers import daemon, free_port, is_listening, program, running, wait_until

pytestmark = pytest.mark.slow


@pytest.fixture
def cluster(tmp_path):
    pytest.importorskip("dagster_celery", reason="needs the cluster extra")
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin/initdb")))
    programs, redis = Path(program(*debian, "initdb")).parent, program("redis-server")
    user = "nobody" if os.geteuid() == 0 else None  # Postgres refuses to run as root
    ports = free_port(), free_port()
    with ExitStack() as stack:
        data = stack.enter_context(tempfile.TemporaryDirectory())
        if user:
            shutil.chown(data, user)
        subprocess.run(
            [programs / "initdb", "-D", data, "-U", "dagster", "--auth=trust", "-E", "UTF8"],
            user=user,
            cwd=data,
            check=True,
            capture_output=True,
        )
        postgres = [programs / "postgres", "-D", data, "-h", "127.0.0.1", "-p", ports[0], "-k", ""]
        stack.enter_context(running(postgres, tmp_path / "postgres.log", user=user, cwd=data))
        stack.enter_context(
            running(
                [redis, "--bind", "127.0.0.1", "--port", ports[1], "--save", ""], tmp_path / "redis.log", cwd=tmp_path
            )
        )
        wait_until(lambda: all(map(is_listening, ports)), "Postgres and Redis are up")
        yield {
            "postgres_url": f"postgresql://dagster@127.0.0.1:{ports[0]}/postgres",
            "broker_url": f"redis://127.0.0.1:{ports[1]}/0",
        }


def test_a_backfill_uses_both_workers_and_gives_the_embedded_ratings(cluster, small_tables, tmp_path):
    home, logs = Home.locate(tmp_path / "home").create(), [tmp_path / f"{name}.log" for name in "ab"]
    home.remember("cluster", cluster)
    home.remember("settle_seconds", 1)
    with ExitStack() as stack:
        ui = stack.enter_context(daemon(home))
        for log in logs:
            stack.enter_context(running([*PLUSMINUS, "worker", "--name", log.stem, "--home", home.root], log))
        wait_until(lambda: all("ready." in log.read_text() for log in logs), "the workers are ready")
        write_tables(small_tables, home.landing / "data")
        ui.until_it_says("Up to date.")

        ui.stop_sensor()
        shutil.rmtree(home.store / "assets")
        home.warehouse.unlink()
        assets = ", ".join(f'{{path: ["{name}"]}}' for name in ("raw_feed", "stints", "linked_matches"))
        what = f"{{assetSelection: [{assets}], allPartitions: true}}"
        ui.ask(f"mutation {{ launchPartitionBackfill(backfillParams: {what}) {{ __typename }} }}")
        assert ui.until_the_backfill_ends() == "COMPLETED_SUCCESS"
        tasks = [run["tags"]["dagster-celery/task_id"] for run in ui.runs() if "dagster/backfill" in run["tags"]]
        assert all(any(task in log.read_text() for task in tasks) for log in logs)

        where = 'sensorName: "new_data", repositoryName: "__repository__"'
        where += ', repositoryLocationName: "dagster_project.definitions"'
        ui.ask(f"mutation {{ startSensor(sensorSelector: {{{where}}}) {{ __typename }} }}")
        ui.until_it_says("Up to date.")
    refresh(embedded := with_tables(tmp_path / "embedded", small_tables))
    assert_frame_equal(table_of(home, "ratings"), table_of(embedded, "ratings"), rel_tol=0, abs_tol=1e-9)


def test_a_run_outlasts_a_long_queue_a_command_and_a_wait_for_the_lock(cluster, small_tables, tmp_path):
    home = with_tables(tmp_path / "home", only(small_tables, pl.int_range(pl.len()) < 3))
    for key, value in {"cluster": cluster, "settle_seconds": 0, "run_timeout_minutes": 0.25}.items():
        home.remember(key, value)
    with daemon(home) as ui, open_instance(home) as instance:
        (queued,) = wait_until(lambda: ui.runs("scan", "STARTING"), "the scan is at the broker")
        assert instance.run_monitoring_start_timeout_seconds >= 24 * 3600
        ui.stop_sensor()
        with home.lock("command"), home.lock("work"):
            tags = {CLI_TAG: "true", LIMIT_TAG: NO_LIMIT}
            command = instance.add_run(dg.DagsterRun("scan", status=dg.DagsterRunStatus.STARTED, tags=tags))
            with running([*PLUSMINUS, "worker", "--home", home.root], tmp_path / "worker.log"):
                wait_until(lambda: len(ui.runs("scan", "STARTED")) == 2, "the worker has begun")
                time.sleep(15 + 20)  # the limit, and two looks by the monitor
                assert len(ui.runs("scan", "STARTED")) == 2
                home.lock("work").release()
                wait_until(lambda: instance.get_run_by_id(queued["runId"]).is_finished, "the scan ends")
        assert instance.get_run_by_id(queued["runId"]).is_success
        assert instance.run_launcher.terminate(command.run_id) is False
    assert "Hit error" not in (tmp_path / "ui.log").read_text()
