import duckdb
import pytest

from pm_pipeline.errors import PlusMinusError
from pm_pipeline.home import Home

CONTRACT = {
    "matches": "match_id league season date home_team away_team home_goals away_goals",
    "rejected_matches": "match_id league season source_file reason",
    "players": "player_id name position birth_date team league",
    "stints": "match_id stint minutes home_players away_players home_goals away_goals home_xg away_xg xp_change",
    "shots": "match_id side shot_type is_goal xg",
    "xg_scores": "shot_type family brier",
    "inplay": "league minute goal_difference manpower p_home p_draw p_away",
    "ratings": "model player_id rating std_error minutes offence defence",
    "effects": "model term estimate",
    "league_strengths": "model league strength std_error",
    "rating_history": "model player_id rating_date rating",
    "tuning_grid": "model penalty half_life_days brier is_chosen",
    "forecasts": "model match_id p_home p_draw p_away",
    "odds": "match_id bookmaker p_home p_draw p_away",
}


@pytest.fixture
def database(rated_home):
    with duckdb.connect(rated_home.warehouse, read_only=True) as connection:
        yield connection


@pytest.mark.parametrize("table", CONTRACT)
def test_the_tables_that_users_rely_on_are_there(database, table):
    assert set(CONTRACT[table].split()) <= set(database.table(table).columns)
    assert bool(len(database.table(table))) == (table not in ("odds", "rejected_matches"))


def test_every_table_and_column_has_a_comment(database):
    for catalogue in ("duckdb_tables()", "duckdb_columns()"):
        total, commented = database.sql(
            f"SELECT count(*), count(nullif(comment, '')) FROM {catalogue} WHERE NOT internal"
        ).fetchall()[0]
        assert total == commented > 30


def test_stints_list_the_players_on_the_pitch(database):
    query = "SELECT max(len(home_players)), bool_and(len(home_players) - len(away_players) = manpower) FROM stints"
    assert database.sql(query).fetchall()[0] == (11, True)


def test_it_is_published_read_only(rated_home):
    assert not rated_home.warehouse.stat().st_mode & 0o222


def test_a_home_of_a_later_format_is_refused(tmp_path):
    (Home.locate(tmp_path).create().root / "format-version").write_text("3")
    with pytest.raises(PlusMinusError, match="upgrade pm-pipeline"):
        Home.locate(tmp_path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("windows = 3", "unknown setting 'windows'"),
        ("[xg]\nheader = 'magic'", "'magic' for 'xg.header'"),
        ("window_days = ", "line 1"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, text, message):
    (tmp_path / "plusminus.toml").write_text(text)
    with pytest.raises(PlusMinusError, match=message):
        Home.locate(tmp_path).settings()
