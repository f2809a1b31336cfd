"""Errors tell the truth, and keep secrets."""

import errno

import duckdb
import numpy as np
import polars as pl
import pytest

from dagster_project.cli.failures import DISK_FULL, message_for
from pm_pipeline.evaluation import tuning
from pm_pipeline.forecasting import probit
from pm_pipeline.home import Home
from pm_pipeline.settings import Settings
from tests.support.homes import only, refresh, table_of, with_tables
from tests.support.servers import free_port

POSTGRES = f"postgresql://me:hunter2@127.0.0.1:{free_port()}/db"
REDIS = "redis://:hunter2@127.0.0.1:1/0"


@pytest.mark.parametrize(
    "text",
    [
        f'[cluster]\npostgres_url = "{POSTGRES}"',
        f'[cluster]\npostgres = "{POSTGRES}"\nbroker_url = "{REDIS}"',
        f'[cluster]\npostgres_url = ["{POSTGRES}"]\nbroker_url = "{REDIS}"',
        f'[cluster]\npostgres_url = {POSTGRES}\nbroker_url = "{REDIS}"',
        f'[cluster]\n"{POSTGRES}" = 1\n"{POSTGRES}" = 2',
        f'[cluster]\npostgres_url = "me:hunter2@db"\nbroker_url = "{REDIS}"',
        f'[cluster]\npostgres_url = "postgresql://me:hunter2"\nbroker_url = "{REDIS}"',
        f'[cluster]\npostgres_url = "{POSTGRES}"\nbroker_url = "redis://:hunter2/x@127.0.0.1"',
        f'[cluster]\npostgres_url = "{POSTGRES}"\nbroker_url = "{REDIS}"',
        f'[[cluster]]\npostgres_url = "{POSTGRES}"',
        f'cluster = "{POSTGRES}"',
        f'window_days = "{POSTGRES}"',
    ],
    ids=range(12),
)
def test_a_cluster_mistake_never_prints_the_password(text, command, tmp_path, caplog):
    home = Home.locate(tmp_path).create()
    home.settings_file.write_text(text)
    result = command("run", home=home)
    assert (result.status, "plusminus.toml" in result.err) == (1, True)
    assert "hunter2" not in result.out + result.err + caplog.text


@pytest.mark.parametrize(
    "cause", [OSError(errno.ENOSPC, "Kein Platz"), duckdb.IOException("Could not write file: No space left on device")]
)
def test_a_full_disk_gives_one_message_however_it_is_wrapped(cause):
    wrapped = RuntimeError("in a step")
    wrapped.__cause__ = cause
    assert message_for(cause) == message_for(wrapped) == DISK_FULL
    assert message_for(RuntimeError("a bug")) is None


def test_a_probit_that_did_not_converge_is_in_the_notes(small_tables, tmp_path, monkeypatch):
    for name in ("FEWEST_MATCHES", "FEWEST_OF_EACH_RESULT", "WARM_UP_MATCHES"):
        monkeypatch.setattr(tuning, name, 1)
    monkeypatch.setattr(probit, "SETTLED_ROUGHLY", 0)
    refresh(home := with_tables(tmp_path, only(small_tables, pl.int_range(pl.len()) < 36)), penalties=[100])
    notes = table_of(home, "notes")["note"]
    for beginning in ("In today's ratings", "From the matches before"):
        assert notes.str.contains(f"^{beginning}.*impact: the probit did not converge").any()


@pytest.mark.parametrize(
    ("limit", "words"), [("SETTLED_EXACTLY", "its probit did not"), ("SETTLED_ROUGHLY", "grid points")]
)
def test_a_probit_that_did_not_converge_is_named_and_not_used(limit, words, simulated, monkeypatch):
    monkeypatch.setattr(probit, limit, 0)
    settings = Settings(penalties=(100,), half_lives_days=(480,))
    tuned = tuning.tune(simulated.timeline, simulated.sample.targets, simulated.corpus.matches["date"][500], settings)
    assert any(note.startswith("pm: ") and words in note for note in tuned.unconverged)
    assert np.array_equal(tuned.probits["pm"], probit.DEFAULT_PROBIT)
