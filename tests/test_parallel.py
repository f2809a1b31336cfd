"""Threads and helper processes: order, errors, and what is left running afterwards."""

import os
import subprocess
import sys
import time

import psutil
import pytest

from pm_pipeline.errors import PlusMinusError
from pm_pipeline.parallel import LONG_JOB_ITEMS, as_they_come, in_threads, thread_count
from pm_pipeline.processes import in_a_process

several_cores = pytest.mark.skipif(thread_count() < 2, reason="needs two cores")


def test_results_come_in_order_and_the_work_stays_only_so_far_ahead():
    begun = []
    for number in as_they_come(lambda item: begun.append(item) or item, range(30), ahead=3):
        assert number in begun
        assert max(begun) <= number + 3
    assert sorted(begun) == list(range(30))


@several_cores
def test_only_a_long_job_goes_to_helpers_and_one_that_dies_is_named():
    short, long = (set(in_threads(lambda _: in_a_process(os.getpid), range(count))) for count in (3, LONG_JOB_ITEMS))
    assert (short, os.getpid() in long) == ({os.getpid()}, False)
    with pytest.raises(PlusMinusError, match="lack of memory"):
        in_threads(lambda _: in_a_process(os._exit, 1), range(LONG_JOB_ITEMS))


@several_cores
def test_helpers_end_with_a_killed_parent():
    code = """
import os, time
from pm_pipeline.processes import *
from pm_pipeline.parallel import *
print(*set(in_threads(lambda _: in_a_process(os.getpid), range(LONG_JOB_ITEMS))), flush=True)
in_threads(lambda _: in_a_process(time.sleep, 60), range(LONG_JOB_ITEMS))
"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        helpers = [psutil.Process(int(pid)) for pid in parent.stdout.readline().split()]
        time.sleep(0.2)
        parent.kill()
    assert helpers
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in psutil.wait_procs(helpers, timeout=10)[1])
