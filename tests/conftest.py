import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from dagster_project.cli import main
from pm_pipeline.simulation.leagues import Plan
from pm_pipeline.simulation.tables import simulate
from tests.support import homes


@pytest.fixture(autouse=True)
def own_environment(monkeypatch):
    """Commands point their process at their home, which must not reach the next test."""
    for name in ("PLUSMINUS_HOME", "DAGSTER_HOME"):
        monkeypatch.setenv(name, "")
        monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def real_data():
    folder = Path(os.environ.get("PLUSMINUS_TEST_DATA", "../shared/data")).resolve()
    if not folder.is_dir():
        pytest.skip("needs real matches: point PLUSMINUS_TEST_DATA at them")
    return folder


@pytest.fixture(scope="session")
def small_tables():
    """Three seasons of one league of six clubs."""
    return simulate(Plan(90, leagues=1, clubs=6), seed=3)


@pytest.fixture(scope="session")
def simulated():
    """Two seasons of four leagues and a cup, ready to rate."""
    return homes.prepared(simulate(Plan(2048, leagues=4, clubs=16), seed=1))


@pytest.fixture(scope="session")
def rated_home(tmp_path_factory):
    """A finished home of simulated matches, in which some names are awkward."""
    home = homes.with_tables(tmp_path_factory.mktemp("rated") / "it's [a] home", homes.awkward_tables())
    homes.refresh(home)
    return home


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    def run(*arguments, home=None):
        monkeypatch.setattr(
            sys, "argv", ["plusminus", *map(str, arguments), *(["--home", str(home.root)] if home else [])]
        )
        with pytest.raises(SystemExit) as stopped:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stopped.value.code, out=out, err=err)

    monkeypatch.chdir(tmp_path)
    return run
