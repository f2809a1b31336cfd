"""Steps made in the background, while their caller takes them one by one."""

import time

import pytest

from pm_pipeline.graph.agenda import working_ahead
from pm_pipeline.graph.memory_run import MemoryRun
from pm_pipeline.graph.step import Computed
from pm_pipeline.settings import Settings
from pm_pipeline.table import INT, Table

NUMBER = Table("number", "One row", {"value": (INT, "One more than the sum of its needs'")})


def counting(name, needs, log, **more):
    def compute(inputs):
        log.append(("begin", name))
        time.sleep(0.02)
        if name == "faulty":
            raise ValueError(name)
        total = sum(inputs.read(need)["number"].item() for need in needs)
        log.append(("end", name))
        return {"number": NUMBER.from_rows([{"value": total + 1}])}

    return Computed(
        name=name, group="", description="", module=__name__, tables=[NUMBER], reads=needs, compute=compute, **more
    )


def test_each_step_is_made_once_and_no_two_heavy_ones_at_the_same_time():
    log, run = [], MemoryRun(Settings(), {})
    first = counting("first", [], log)
    walks = [counting(f"walk {number}", [first], log, is_heavy=True) for number in range(3)]
    last = counting("last", [*walks, counting("other", [first], log)], log)
    with working_ahead(run, last):
        run.bring_up_to_date(last)
    assert run.read(last, run.results_of(last))["number"].item() == 9
    assert len(log) == len(set(log)) == 12
    assert [event for event, name in log if name.startswith("walk")] == ["begin", "end"] * 3


def test_an_error_in_the_background_reaches_the_caller_at_its_own_step():
    log, run = [], MemoryRun(Settings(), {})
    last = counting("last", [counting("faulty", [], log)], log)
    with working_ahead(run, last), pytest.raises(ValueError, match="faulty"):
        time.sleep(0.1)
        run.bring_up_to_date(last)
    assert log == [("begin", "faulty")]
