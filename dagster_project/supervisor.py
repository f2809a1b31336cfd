"""Runs a module until standard input closes, and then ends it with every process that it started.

The pipe closes however the command at its other end is stopped. On Windows there is no signal that could say so.
"""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

import psutil

LOOK_SECONDS, PARTING_SECONDS = 1, 5
STOP = getattr(signal, "CTRL_BREAK_EVENT", signal.SIGTERM)
OWN_GROUP = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)  # which Windows needs to deliver that event


def supervise(arguments: list[str]) -> int:
    is_told_to_stop = threading.Event()
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, lambda *_: is_told_to_stop.set())

    def watch_pipe() -> None:
        os.read(sys.stdin.fileno(), 1)
        is_told_to_stop.set()

    threading.Thread(target=watch_pipe, daemon=True).start()
    child = subprocess.Popen([sys.executable, "-m", *arguments], stdin=subprocess.DEVNULL, creationflags=OWN_GROUP)
    family: set[psutil.Process] = set()
    is_stopping = False
    while child.poll() is None:
        with suppress(psutil.Error):  # an orphan can no longer be found through its parent
            family = {each for each in family if each.is_running()}.union(psutil.Process(child.pid).children(True))
        if is_told_to_stop.is_set() and not is_stopping:
            is_stopping = True
            child.send_signal(STOP)
        with suppress(subprocess.TimeoutExpired):
            child.wait(LOOK_SECONDS)
    for end in (psutil.Process.terminate, psutil.Process.kill):
        for process in family:
            with suppress(psutil.Error):
                end(process)
        family = set(psutil.wait_procs(family, PARTING_SECONDS)[1])
    return 0 if is_stopping else child.returncode


if __name__ == "__main__":
    sys.exit(supervise(sys.argv[1:]))
