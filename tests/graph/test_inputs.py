"""A step can read only what it declares."""

import polars as pl
import pytest

from pm_pipeline.errors import CheckError
from pm_pipeline.graph.inputs import UndeclaredInputError
from pm_pipeline.graph.memory_run import MemoryRun
from pm_pipeline.graph.step import check, step, view
from pm_pipeline.settings import Settings
from pm_pipeline.steps.matches import known, linked, linked_matches
from pm_pipeline.steps.sources import raw_feed
from pm_pipeline.steps.stints import stints
from pm_pipeline.table import INT, Table
from tests.support.homes import feed_of

NUMBERS = Table("numbers", "", {"number": (INT, "")})


@view(stints)
def every_season(inputs):
    return inputs.read(stints)


@pytest.fixture(scope="module")
def run(small_tables):
    run = MemoryRun(Settings(), {(raw_feed, key): feed.frames() for key, feed in feed_of(small_tables).by_partition()})
    run.bring_up_to_date(linked_matches)
    return run


def made(run, number, reads, **more):
    counted = step("test", [NUMBERS], reads, **more)(
        lambda inputs: {"numbers": pl.DataFrame({"number": [number(inputs)]})}
    )
    run.bring_up_to_date(counted)
    return run.read(counted, run.results_of(counted))["numbers"]["number"].to_list()


@pytest.mark.parametrize(
    ("number", "reads", "more"),
    [
        (lambda inputs: len(inputs.read(stints)), [linked_matches], {}),
        (lambda inputs: known(inputs).matches.height, [linked], {}),
        (lambda inputs: known(inputs).matches.height, [stints, linked], {}),  # the view reads a setting too
        (lambda inputs: len(every_season(inputs)), [every_season], {"is_partitioned": True}),
    ],
)
def test_an_undeclared_input_is_refused_although_the_run_holds_it(run, number, reads, more):
    with pytest.raises(UndeclaredInputError):
        made(run, number, reads, **more)


def test_an_undeclared_setting_is_refused(run):
    assert made(run, lambda inputs: inputs.settings.window_days, [], settings=["window_days"]) == [730]
    with pytest.raises(AttributeError, match="window_days"):
        made(run, lambda inputs: inputs.settings.window_days, [known])


@pytest.mark.parametrize(("is_partitioned", "counts"), [(True, [30, 30, 30]), (False, [90])])
def test_a_partitioned_step_sees_its_own_season_and_another_sees_all(run, is_partitioned, counts):
    assert (
        made(run, lambda inputs: inputs.read(stints)["matches"].height, [stints], is_partitioned=is_partitioned)
        == counts
    )


def test_only_a_blocking_check_stops_a_run(run):
    def is_even(_, frames):
        """It must be even."""
        return frames["numbers"].filter(pl.col("number") % 2 == 1)

    assert made(run, lambda _: 7, [], checks=[check("warning")(is_even), check("error")(is_even)]) == [7]
    with pytest.raises(CheckError, match=r"`is_even` failed\. It must be even\. Found: number 7"):
        made(run, lambda _: 7, [], checks=[check("blocking")(is_even)])
