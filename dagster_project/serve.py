"""Starting Dagster's UI and daemon, or a Celery worker, for one home."""

import os
import signal
import socket
import subprocess
import sys

from filelock import Timeout

from dagster_project.instance import fail_abandoned_runs, open_instance
from pm_pipeline.errors import PlusMinusError
from pm_pipeline.home import Home

HOST = "127.0.0.1"
QUIET = {"PYTHONWARNINGS": "ignore:Function `dev_command`"}  # `dg dev` would be one more package to install


def serve_ui(home: Home, port: int) -> int:
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        raise PlusMinusError(f"Port {port} cannot be used ({error.strerror}): choose another with --port.") from None
    try:
        with home.create().lock("ui").acquire(timeout=0):
            with open_instance(home) as instance:
                if not home.settings().cluster:  # a worker's runs outlive the daemon
                    fail_abandoned_runs(instance, is_command_line=False)
            module = ["--module-name", "dagster_project.definitions", "--working-directory", str(home.dagster)]
            return _run_module(
                home,
                "dagster_project.dev",
                "dev",
                *module,
                "--host",
                HOST,
                "--port",
                str(port),
                "--log-level",
                "warning",
            )
    except Timeout:
        raise PlusMinusError(f"The UI is already running for {home.root}.") from None


def serve_worker(home: Home, name: str, runs: int) -> int:
    if not home.settings().cluster:
        raise PlusMinusError(f"{home.settings_file} has no [cluster] section, so there is no broker to take runs from.")
    open_instance(home).dispose()
    # A new process for each run gives its memory back, and lets a stuck one be ended.
    options = [f"--hostname={name}@%h", f"--concurrency={runs}", "--max-tasks-per-child=1", "--prefetch-multiplier=1"]
    return _run_module(home, "celery", "--app=dagster_project.worker", "worker", *options, "--loglevel=INFO")


def _run_module(home: Home, *arguments: str) -> int:
    """Until it ends, or until we are told to stop, which it is then told too."""
    command = [sys.executable, "-m", "dagster_project.supervisor", *arguments]
    with subprocess.Popen(command, stdin=subprocess.PIPE, cwd=home.dagster, env=os.environ | QUIET) as supervisor:
        for each in (signal.SIGINT, signal.SIGTERM):
            signal.signal(each, lambda *_: supervisor.stdin and supervisor.stdin.close())
        return supervisor.wait()
