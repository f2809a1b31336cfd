"""Dagster's own state, which lives in the home and is configured from `plusminus.toml`."""

import os
import re
from importlib.util import find_spec
from typing import Any

import dagster as dg
import yaml

from pm_pipeline.errors import PlusMinusError
from pm_pipeline.files import write_text
from pm_pipeline.home import Home
from pm_pipeline.parallel import thread_count
from pm_pipeline.settings import Settings

CLI_TAG = "plusminus/command_line"
UNDER_WAY = [dg.DagsterRunStatus[name] for name in ("NOT_STARTED", "STARTING", "STARTED", "CANCELING")]
ACTIVE = [dg.DagsterRunStatus.QUEUED, *UNDER_WAY]
# Addresses can hold passwords, and the UI shows dagster.yaml, so they pass through the environment.
POSTGRES_VARIABLE, BROKER_VARIABLE = "PLUSMINUS_POSTGRES_URL", "PLUSMINUS_BROKER_URL"


def open_instance(home: Home) -> dg.DagsterInstance:
    """Also points this process and its children at the home."""
    settings = home.create().settings()
    os.environ.update(
        PLUSMINUS_HOME=str(home.root), DAGSTER_HOME=str(home.dagster), MPLCONFIGDIR=str(home.dagster / "plots")
    )
    if settings.cluster:
        if not all(map(find_spec, ("dagster_celery", "dagster_postgres"))):
            raise PlusMinusError('The [cluster] settings need the cluster extra: pip install ".[cluster]"')
        # Dagster installs psycopg2, which is not the driver that SQLAlchemy picks by itself.
        postgres_url = re.sub("^postgres(ql)?:", "postgresql+psycopg2:", settings.cluster.postgres_url)
        os.environ.update({POSTGRES_VARIABLE: postgres_url, BROKER_VARIABLE: settings.cluster.broker_url})
    with home.lock("instance"):  # two processes that create its tables at once both fail
        write_text(home.dagster / "dagster.yaml", yaml.safe_dump(instance_config(settings)))
        try:
            return dg.DagsterInstance.from_config(str(home.dagster))
        except Exception as error:
            if type(error).__name__ != "DagsterPostgresException":  # of a package that is optional
                raise
            raise PlusMinusError(f"{home.settings_file}: Postgres does not answer at `postgres_url`.") from None


def instance_config(settings: Settings) -> dict[str, Any]:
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
            "max_runtime_seconds": max(round(60 * settings.run_timeout_minutes), 1),
        },
        "retention": {"sensor": {"purge_after_days": {"skipped": 1}}},
    }
    if settings.cluster:
        broker = {"env": BROKER_VARIABLE}
        config["storage"] = {"postgres": {"postgres_url": {"env": POSTGRES_VARIABLE}}}
        config["run_launcher"] = {
            "module": "dagster_celery.launcher",
            "class": "CeleryRunLauncher",
            "config": {"broker": broker, "backend": broker, "default_queue": "dagster"},
        }
    return config


def fail_abandoned_runs(instance: dg.DagsterInstance, is_command_line: bool) -> None:
    """A killed process leaves its run under way for ever. Call with the lock that such a process would hold."""
    for run in instance.get_runs(dg.RunsFilter(statuses=UNDER_WAY)):
        if (CLI_TAG in run.tags) == is_command_line:
            instance.report_run_failed(run, "The process of this run was stopped.")
