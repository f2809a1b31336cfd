"""One id for each player, club and league."""

import polars as pl
import pytest

from pm_pipeline.stints.schema import STINT_TABLES
from tests.support.homes import checked, stints_of
from tests.support.matches import changed, match, together

EVERY_ROW = pl.lit(True)


def league(name, prefix, clubs=("Simulated H", "Simulated A"), is_numbered_apart=True, **cells):
    """Two matches between two clubs, whose players' names begin with `prefix`."""
    tables = together(match(number=1), match(number=8))
    tables = {table: frame.with_columns(match_id=name + pl.col("match_id")) for table, frame in tables.items()}
    tables = changed(tables, "matches", EVERY_ROW, league=name, home_team=clubs[0], away_team=clubs[1], **cells)
    names = prefix + pl.col("player_id").replace_strict(
        {f"{s}{n}": f" {s * 3}{chr(96 + n) * 4}" for s in "HA" for n in range(1, 12)}
    )
    ids = prefix * is_numbered_apart + pl.col("player_id")
    return changed(
        tables, "lineups", EVERY_ROW, player_id=ids, player_name=names.str.replace_all("[HA]{3}", prefix[::-1])
    )


def counted(*leagues):
    parts = list(map(stints_of, leagues))
    frames = checked({table.name: table.concat(part[table.name] for part in parts) for table in STINT_TABLES})
    matches = frames["matches"]
    return {
        "matches": matches.height,
        "leagues": matches["league"].n_unique(),
        "clubs": len({*matches["home_team_id"], *matches["away_team_id"]}),
        "players": frames["appearances"]["player_id"].n_unique(),
    }


def test_a_mens_and_a_womens_club_of_one_name_are_two():
    found = counted(league("Men", "Simulated"), league("Women", "Invented"))
    assert (found["matches"], found["clubs"]) == (4, 4)


@pytest.mark.parametrize(
    "other",
    [
        league("Higher", "Simulated", season="2024-25", date=pl.col("date").str.replace("2024", "2025")),
        league("Higher", "Invented", season="2024-25", date=pl.col("date").str.replace("2024", "2025")),
        league("Cup", "Simulated", kind="cup", date=pl.col("date").str.replace("-03-", "-04-")),
    ],
)
def test_a_club_that_is_promoted_or_in_a_cup_stays_one(other):
    assert counted(league("Lower", "Simulated"), other)["clubs"] == 2


def test_ids_that_start_again_in_another_export_are_other_people():
    later = pl.col("date").str.replace("-03-", "-04-")
    ours = league("North", "Simulated", is_numbered_apart=False)
    theirs = league("South", "Invented", ("Simulated X", "Simulated Y"), is_numbered_apart=False, date=later)
    assert counted(ours, theirs)["players"] == 44


def test_a_respelled_name_is_the_same_man():
    later = league("North", "Simulated", season="2024-25", date=pl.col("date").str.replace("2024", "2025"))
    later = {name: frame.with_columns(match_id="next" + pl.col("match_id")) for name, frame in later.items()}
    later = changed(later, "lineups", pl.col("player_id") == "SimulatedH3", player_name="Simulinho")
    assert counted(league("North", "Simulated"), later)["players"] == 22


def test_one_id_at_two_clubs_on_the_same_days_is_two_men():
    theirs = league("South", "Invented", ("Simulated X", "Simulated Y"))
    theirs = changed(theirs, "lineups", pl.col("player_id") == "InventedH3", player_id="SimulatedH3")
    assert counted(league("North", "Simulated"), theirs)["players"] == 44


def test_names_that_differ_only_once_transliterated_are_kept_apart():
    found = counted(league("Primera", "Simulated", ("山西", "陕西")), league("Priméra", "Invented", ("Sim X", "Sim Y")))
    assert (found["leagues"], found["clubs"]) == (2, 4)


def test_a_link_to_an_id_that_does_not_exist_is_named_and_not_applied():
    typo = pl.DataFrame({"kind": ["player"], "id": ["tables:SimulatedH1"], "same_as": ["tables:SimulatedH99"]})
    frames = checked(stints_of(league("North", "Simulated")), typo)
    assert "tables:SimulatedH1" in frames["appearances"]["player_id"]
    assert "tables:SimulatedH99" in frames["link_notes"]["note"].item()


def clubs_of(frames):
    """Which matches each club played at home."""
    return sorted(frames["matches"].group_by("home_team_id").agg(pl.col("match_id").sort())["match_id"].to_list())


@pytest.mark.parametrize(
    "rows", [pl.int_range(pl.len()) == 4, pl.int_range(pl.len()) > 40, pl.col("season") == "2018-19"]
)
def test_a_club_that_is_spelled_another_way_is_known_by_its_players(rows, small_tables):
    sound = small_tables | {"matches": small_tables["matches"].drop("home_team_id", "away_team_id", strict=False)}
    name = sound["matches"]["home_team"][4]
    renamed = changed(
        sound, "matches", rows, **{c: pl.col(c).replace(name, f"{name} FC") for c in ("home_team", "away_team")}
    )
    assert clubs_of(checked(stints_of(renamed))) == clubs_of(checked(stints_of(sound)))


def test_club_ids_that_start_again_each_season_merge_nobody(small_tables):
    def number(column):
        return (pl.col(column).rank("dense") + pl.col("season").rank("dense")) % 6

    matches = small_tables["matches"].with_columns(home_team_id=number("home_team"), away_team_id=number("away_team"))
    assert clubs_of(checked(stints_of(small_tables | {"matches": matches}))) == clubs_of(
        checked(stints_of(small_tables))
    )


def test_a_placeholder_joins_no_clubs(small_tables):
    matches = small_tables["matches"].drop("home_team_id", "away_team_id", strict=False)
    unnamed = changed(
        small_tables | {"matches": matches}, "matches", pl.int_range(pl.len()).is_in([0, 4, 8]), away_team="TBD"
    )
    frames = checked(stints_of(unnamed))
    assert (frames["matches"]["home_team_id"].n_unique(), frames["match_findings"].height) == (6, 0)
