"""A copy of the package is edited, as a developer would edit it."""

import json
import os
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest

import pm_pipeline
from dagster_project.lineage import STEPS
from pm_pipeline import version
from pm_pipeline.simulation.leagues import Plan
from pm_pipeline.simulation.tables import simulate
from tests.support.homes import plusminus, table_of, with_tables

TOY = """
import numpy as np

from pm_pipeline.ratings.model import PlayerRatings, RatingModel


class WinShare(RatingModel):
    def fit(self, sample, parameters):
        on, matches = sample.hierarchy.appearances, sample.hierarchy.matches
        result = np.sign(matches.goals @ [1, -1])[on.match] * (1 - 2 * on.side)
        wins, played = (sample.hierarchy.per_player(on.nineties * each) for each in (result, 1))
        return PlayerRatings(sample, wins / (played + parameters.penalty) / 11)


TOY = WinShare("toy", "Share of wins", unit="wins")
"""
REFRESH = """
import sys
from pm_pipeline.home import Home
from tests.support.homes import refresh
print(*{step.name for step, _ in refresh(Home.locate(sys.argv[1])).computed})
"""


class Checkout:
    def __init__(self, folder):
        self.package = shutil.copytree(Path(pm_pipeline.__file__).parent, folder / "code" / "pm_pipeline")
        self.options = {"cwd": self.package.parent, "env": os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}}

    def edit(self, name, old, new):
        text = (self.package / name).read_text()
        assert old in text
        (self.package / name).write_text(text.replace(old, new, 1))

    def remade_in(self, home):
        done = subprocess.run(
            [sys.executable, "-c", REFRESH, home.root], capture_output=True, text=True, **self.options
        )
        assert done.returncode == 0, done.stderr
        return set(done.stdout.split())


@pytest.fixture(scope="module")
def with_a_toy(tmp_path_factory):
    checkout = Checkout(folder := tmp_path_factory.mktemp("edited"))
    (checkout.package / "ratings/models/toy.py").write_text(TOY)
    checkout.edit("ratings/models/__init__.py", "import baselines", "import baselines, toy")
    checkout.edit("ratings/models/__init__.py", "    baselines.ELO,\n", "    toy.TOY,\n    baselines.ELO,\n")
    home = with_tables(folder / "home", simulate(Plan(380, leagues=1, clubs=20), seed=0))
    checkout.remade_in(home)
    return checkout, home


@pytest.mark.slow
def test_a_model_in_one_module_and_one_entry_appears_everywhere(with_a_toy):
    checkout, home = with_a_toy
    for name in ("models", "ratings", "rating_history", "forecasts", "backtest_scores", "reliability"):
        assert "toy" in table_of(home, name)["model"], name
    grid = table_of(home, "tuning_grid").filter(model="toy")
    assert (grid["brier"].count(), grid["is_chosen"].sum()) == (32, 1)
    assert grid["brier"].min() < grid["base_rate_brier"][0]
    assert table_of(home, "rating_history").filter(model="toy")["rating_date"].n_unique() > 6

    def asked(*question):
        return plusminus(*question, "--home", home.root, **checkout.options).stdout

    best = json.loads(asked("top", "--model", "toy", "--min-minutes", 0, "--format", "json"))[0]
    assert best["rating"] == table_of(home, "ratings").filter(model="toy")["rating"].max()
    assert "wins per 90" in asked("top", "--model", "toy")
    assert "toy" in asked("player", best["player_id"], "--history")
    assert "Share of wins" in next(home.report.parent.glob("*/data/core.js")).read_text()


@pytest.mark.slow
def test_an_edit_remakes_only_what_it_can_change(with_a_toy):
    checkout, home = with_a_toy
    checkout.edit("report/static/style.css", "{", "{ ")
    assert checkout.remade_in(home) == {"report"}
    checkout.edit("xg/model.py", "FOLDS = 5", "FOLDS = 4")
    assert checkout.remade_in(home) == {
        step.name for step in STEPS if "xg_model" in [each.name for each in step.lineage]
    } | {
        "backtest",  # these two fit xG models of their own
        "rating_history",
    }


@pytest.mark.parametrize(
    ("library", "users", "others"),
    [("scipy", {"ratings", "xg_model"}, {"raw_feed"}), ("numba", {"tuning_grid"}, {"stints"})],
)
def test_a_new_library_changes_the_code_version_of_the_steps_that_use_it(library, users, others, monkeypatch):
    before, installed = {step.name: step.code_version for step in STEPS}, metadata.version
    with monkeypatch.context() as patch:
        patch.setattr(metadata, "version", lambda name: "99" if name == library else installed(name))
        version.forget_code_versions()
        changed = {step.name for step in STEPS if step.code_version != before[step.name]}
    version.forget_code_versions()
    assert users <= changed
    assert not others & changed
