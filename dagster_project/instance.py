"""Dagster's own state, which lives in the home and is configured from `plusminus.toml`."""

import os
import re
import time
from contextlib import suppress
from importlib.util import find_spec
from typing import Any

import dagster as dg
import sqlalchemy
import yaml

from dagster_project.storage import clear_damaged
from pm_pipeline.errors import PlusMinusError
from pm_pipeline.files import write_text
from pm_pipeline.home import Home
from pm_pipeline.parallel import thread_count
from pm_pipeline.settings import Settings

MONTH_SECONDS = 30 * 24 * 3600
CLI_TAG = "plusminus/command_line"
UNDER_WAY = [dg.DagsterRunStatus[name] for name in ("NOT_STARTED", "STARTING", "STARTED", "CANCELING")]
ACTIVE = [dg.DagsterRunStatus.QUEUED, *UNDER_WAY]
# Addresses can hold passwords, and the UI shows dagster.yaml, so they pass through the environment.
POSTGRES_VARIABLE, BROKER_VARIABLE = "PLUSMINUS_POSTGRES_URL", "PLUSMINUS_BROKER_URL"


def open_instance(home: Home) -> dg.DagsterInstance:
    """Also points this process and its children at the home."""
    settings = home.create().settings()
    os.environ.update(
        DAGSTER_DISABLE_TELEMETRY="1",
        PLUSMINUS_HOME=str(home.root),
        DAGSTER_HOME=str(home.dagster),
        MPLCONFIGDIR=str(home.dagster / "plots"),
    )
    if settings.cluster:
        if not all(map(find_spec, ("dagster_celery", "dagster_postgres"))):
            raise PlusMinusError('The [cluster] settings need the cluster extra: pip install ".[cluster]"')
        # Dagster installs psycopg2, which is not the driver that SQLAlchemy picks by itself.
        postgres_url = re.sub("^postgres(ql)?:", "postgresql+psycopg2:", settings.cluster.postgres_url)
        _check_postgres(home, postgres_url)
        os.environ.update({POSTGRES_VARIABLE: postgres_url, BROKER_VARIABLE: settings.cluster.broker_url})
    with home.lock("instance"):  # two processes that create its tables at once both fail
        write_text(home.dagster / "dagster.yaml", yaml.safe_dump(instance_config(home, settings)))
        if not settings.cluster:
            clear_damaged(home.dagster)
        return dg.DagsterInstance.from_config(str(home.dagster))


def _check_postgres(home: Home, url: str) -> None:
    """Before Dagster tries: its retries, like the driver's errors, can print parts of the address."""
    for pause in (0, 0.5, 1.5):  # it may be starting up
        time.sleep(pause)
        with suppress(sqlalchemy.exc.SQLAlchemyError, ValueError, ImportError):
            engine = sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool, connect_args={"connect_timeout": 10})
            engine.connect().close()
            return
    raise PlusMinusError(f"{home.settings_file}: Postgres does not answer at `postgres_url`, or refuses the login.")


def instance_config(home: Home, settings: Settings) -> dict[str, Any]:
    config: dict[str, Any] = {
        "telemetry": {"enabled": False},
        "nux": {"enabled": False},  # the invitation to join a mailing list
        "python_logs": {"managed_python_loggers": ["plusminus"], "python_log_level": "INFO"},
        "concurrency": {
            "runs": {"max_concurrent_runs": settings.cluster.max_runs if settings.cluster else thread_count()}
        },
        "run_monitoring": {
            "enabled": True,
            "poll_interval_seconds": 10,
            # A run waits at the broker for as long as the workers are busy. Dagster reads 0 as a fault.
            "start_timeout_seconds": MONTH_SECONDS if settings.cluster else 180,
            "max_runtime_seconds": max(round(60 * settings.run_timeout_minutes), 1),
        },
        "storage": {
            "custom": {
                "module": "dagster_project.storage",
                "class": "HomeStorage",
                "config": {"base_dir": str(home.dagster)},
            }
        },
        "retention": {
            kind: {"purge_after_days": {"skipped": 1, "success": 30, "failure": 30}} for kind in ("sensor", "schedule")
        },
    }
    if settings.cluster:
        broker = {"env": BROKER_VARIABLE}
        config["storage"] = {"postgres": {"postgres_url": {"env": POSTGRES_VARIABLE}}}
        config["run_launcher"] = {
            "module": "dagster_project.launcher",
            "class": "WorkerLauncher",
            "config": {"broker": broker, "backend": broker, "default_queue": "dagster"},
        }
    return config


def fail_abandoned_runs(instance: dg.DagsterInstance, is_command_line: bool) -> None:
    """A killed process leaves its run under way for ever. Call with the lock that such a process would hold."""
    for run in instance.get_runs(dg.RunsFilter(statuses=UNDER_WAY)):
        if (CLI_TAG in run.tags) == is_command_line:
            instance.report_run_failed(run, "The process of this run was stopped.")
