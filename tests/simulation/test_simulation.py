import pytest

from pm_pipeline.errors import PlusMinusError
from pm_pipeline.simulation.leagues import Plan
from pm_pipeline.simulation.tables import simulate, write_simulation
from tests.support.homes import stints_of


@pytest.mark.parametrize("matches", [1, 7, 333])
def test_a_seed_fixes_exactly_that_many_sound_matches(matches):
    tables, again, other = (simulate(Plan.of_size(matches), seed) for seed in (1, 1, 2))
    assert stints_of(tables)["matches"].height == matches
    assert all(frame.equals(again[name]) for name, frame in tables.items())
    assert not tables["truth"].equals(other["truth"])


def test_every_name_says_that_it_is_simulated(small_tables):
    names = [small_tables["lineups"]["player_name"], *small_tables["matches"].select("league", "home_team")]
    assert all(column.str.starts_with("Simulated").all() for column in names)


def test_it_never_overwrites_somebodys_own_tables(small_tables, tmp_path):
    (tmp_path / "matches.csv").write_text("mine")
    with pytest.raises(PlusMinusError, match="choose an empty folder"):
        write_simulation(small_tables, tmp_path)
    assert (tmp_path / "matches.csv").read_text() == "mine"
