"""Lists, squads and signings, on a simulated home with roles, values and contracts."""

import datetime as dt
import json
import re
from pathlib import Path

import polars as pl
import pytest

import dagster_project
import pm_pipeline
from pm_pipeline.api import PlusMinusError, Ratings
from pm_pipeline.ratings.outputs.activity import with_activity
from tests.support.homes import AWKWARD_NAMES, NAMESAKES
from tests.support.reference import DOCS

HOST, GUEST = "Simulated Club 1-01", "Simulated Club 1-02"


@pytest.fixture(scope="module")
def ratings(rated_home):
    with Ratings(rated_home.root) as opened:
        yield opened


def last_matches(ratings, before):
    played = ratings.table("appearances").join(ratings.table("matches"), on="match_id").filter(pl.col("date") < before)
    return played.group_by("player_id").agg(last=pl.col("date").max())


@pytest.mark.parametrize(
    ("typed", "role"), [("CB", "CB"), ("centre-backs", "CB"), ("rb", "FB"), ("W", "W"), ("CB, W", "CB W")]
)
def test_a_role_gives_only_that_role(ratings, typed, role):
    assert set(ratings.top(position=typed)["role"]) == set(role.split())


@pytest.mark.parametrize("as_of", [None, dt.date(2018, 5, 1)])
def test_players_who_have_stopped_are_listed_only_on_request(ratings, as_of):
    day = as_of or ratings.fit["rating_date"]
    everyone = ratings.top(min_minutes=0, include_inactive=True, as_of=as_of).join(
        last_matches(ratings, day), on="player_id"
    )
    recent = everyone.filter(pl.col("last") >= day - dt.timedelta(days=300))
    assert (everyone["last_played"] == everyone["last"]).all()
    assert (
        set(ratings.top(min_minutes=0, as_of=as_of)["player_id"])
        == set(recent["player_id"])
        != set(everyone["player_id"])
    )


def test_a_league_whose_data_has_stopped_keeps_its_players():
    matches = pl.DataFrame({"league": ["old", "new"], "date": [dt.date(2019, 5, 1), dt.date(2020, 5, 1)]})
    players = pl.DataFrame(
        {
            "league": ["old", "old", "new", None],
            "last_played": [dt.date(year, 4, 1) for year in (2019, 2018, 2019, 2020)],
        }
    )
    assert with_activity(players, matches, dt.date(2020, 5, 2))["is_active"].to_list() == [True, False, False, True]


def test_a_player_who_has_stopped_improves_no_club(ratings):
    gone = ratings.top(include_inactive=True, position="FW").filter(~pl.col("is_active")).row(0, named=True)
    with pytest.raises(PlusMinusError, match=f"has not played since {gone['last_played']}"):
        ratings.lineup(HOST, gone["player_id"])
    assert ratings.lineup(HOST, gone["player_id"], include_inactive=True).height == 1
    assert ratings.squad(gone["team_id"]).players["is_active"].all()


def test_lists_sort_and_filter_by_value_and_contract(ratings):
    for order, column in {"offence": "offence", "Defense": "defence", "beyond club": "beyond_club"}.items():
        assert ratings.top(sort=order)[column].is_sorted(descending=True)
    club = ratings.top(club=HOST, min_minutes=0)
    assert club["beyond_club"].dot(club["minutes"]) / club["minutes"].sum() == pytest.approx(0, abs=1e-4)
    found = ratings.top(max_value=3e6, contract_ends_by=dt.date(2019, 7, 1), sort="cheapness")
    assert found.height and found["value_eur"].max() <= 3e6 and set(found["contract_end"]) == {dt.date(2019, 6, 30)}
    assert found["verdict"][0] == "cheap"
    for bad in (
        {"sort": "height"},
        {"sort": "offence", "model": "pm"},
        {"max_value": 1e6, "as_of": dt.date(2018, 1, 1)},
    ):
        with pytest.raises(PlusMinusError):
            ratings.top(**bad)


def test_a_squad_is_measured_against_the_same_role_in_its_league(ratings):
    squads = [ratings.squad(f"tables:Simulated Club 1-{number:02d}") for number in range(1, 11)]
    backs = pl.concat(each.players.filter(role="CB") for each in squads).filter(
        pl.col("p_start").sum().over("team_id") >= 0.5
    )
    ours, roles = backs.filter(team=HOST), squads[0].roles

    def mean(rows):
        return rows["rating"].dot(rows["p_start"]) / rows["p_start"].sum()

    assert roles.filter(role="CB")["gap"].item() == pytest.approx(mean(ours) - mean(backs))
    assert roles.filter("is_weakest")["gap"].item() == roles.filter(pl.col("places") >= 0.5)["gap"].min()
    assert roles["places"].sum() == pytest.approx(11, abs=0.6)


def test_a_swap_gains_the_difference_in_ratings_and_about_two_thirds_of_a_point_a_goal(ratings):
    star = ratings.top(league="league 1").filter(pl.col("team") != HOST).row(0, named=True)
    swap = ratings.lineup(HOST, star["player_id"]).row(0, named=True)
    leaver = ratings.player(swap["player_out"]).ratings.row(0, named=True)
    assert leaver["role"] == star["role"]
    assert swap["goals"] == pytest.approx(38 * (star["rating"] - leaver["rating"]))
    assert swap["points"] / swap["goals"] == pytest.approx(0.67, abs=0.25)
    assert swap["points_low"] < swap["points"] < swap["points_high"]


def test_a_keeper_is_not_swapped_for_an_outfield_player(ratings):
    keeper, striker = (
        ratings.top(club=HOST, position="GK")["player_id"][0],
        ratings.top(club=GUEST, position="FW")["player_id"][0],
    )
    with pytest.raises(PlusMinusError, match="cannot be swapped"):
        ratings.lineup(HOST, striker, keeper)


def test_later_seasons_use_the_projections(ratings):
    veteran = ratings.top(position="MF", league="league 2").sort("age")["player_id"][-1]
    one, four = (ratings.lineup(HOST, veteran, matches=matches).row(0, named=True) for matches in (38, 152))
    newcomer = ratings.table("club_levels").filter(team=HOST)["newcomer"].item()
    ours, theirs = (ratings.projection(one[f"player_{way}_id"])[:4] for way in ("in", "out"))
    successor = pl.col("rating").clip(None, newcomer) * (1 - pl.col("p_playing"))
    expected = (
        ours.select(worth := (pl.col("rating") * pl.col("p_playing") + successor).sum()) - theirs.select(worth)
    ).item()
    assert four["goals"] == pytest.approx(38 * expected) != pytest.approx(4 * one["goals"])
    assert ratings.lineup(HOST, veteran, years=4)["goals"].item() == four["goals"]
    with pytest.raises(PlusMinusError, match="at most 5 seasons"):
        ratings.lineup(HOST, veteran, matches=200)


def test_several_swaps_replace_different_players_and_add_up(ratings):
    signings = ratings.top(position="CB", league="league 2")["player_id"][:2].to_list()
    first, second, both = ratings.lineup(HOST, signings).iter_rows(named=True)
    assert first["player_out"] != second["player_out"]
    assert both["points"] == pytest.approx(first["points"] + second["points"])
    with pytest.raises(PlusMinusError, match="named twice"):
        ratings.lineup(HOST, [signings[0]] * 2)


def test_replacements_are_affordable_in_the_same_role_and_agree_with_a_swap(ratings):
    leaver = ratings.squad(HOST).players.filter(role="CB")["player_id"][0]
    found = ratings.replace(leaver, budget=8e6, max_age=28, years=4)
    assert set(found["role"]) == {"CB"} and HOST not in found["team"] and found["points"].is_sorted(descending=True)
    assert found["value_eur"].max() <= 8e6 and found["age"].max() <= 28
    swap = ratings.lineup(HOST, found["player_id"][0], leaver, years=4)
    assert found.select("points", "points_low", "p_upgrade").row(0) == pytest.approx(
        swap.select("points", "points_low", "p_upgrade").row(0)
    )
    assert ratings.replace(leaver, budget=1).is_empty()


def test_nobody_is_worth_more_for_retiring(ratings):
    leaver = ratings.top(position="MF")["player_id"][0]
    found = ratings.replace(leaver, position="MF", years=5)
    later = (
        ratings.table("projections")
        .group_by("player_id")
        .agg(later=pl.col("rating").sum(), p=pl.col("p_playing").min())
    )
    found = found.join(later, on="player_id").with_columns(
        extra=pl.col("goals") - 38 * (pl.col("rating") + pl.col("later"))
    )
    assert found.filter(pl.col("p") < 1)["extra"].max() <= found.filter(p=1)["extra"].min() + 1e-9


def test_a_comparison_grows_less_sure_with_the_years(ratings):
    found = ratings.compare("kante", "obrien", years=4)
    assert found[:1].equals(ratings.compare("kante", "obrien"))
    assert (found["high"] - found["low"]).diff().min() > 0
    assert found["rating_a"].to_list() == ratings.projection("kante")["rating"].to_list()


def test_the_commands_answer_a_recruiter(ratings, rated_home, command):
    weakest = ratings.squad(HOST).roles.filter("is_weakest")["role"].item()
    assert f"({weakest})" in command("squad", HOST, home=rated_home).out
    assert "leans on market values" in command("squad", HOST, "--players", home=rated_home).out
    listed = json.loads(
        command("replace", "kante", "--budget", "€5m", "--format", "json", "-n", "3", home=rated_home).out
    )
    assert [row["player_id"] for row in listed] == ratings.replace("kante", budget=5e6, limit=3)["player_id"].to_list()
    assert "15m" in command("replace", "kante", "--budget", "15", home=rated_home).err
    shown = command("top", "--club", NAMESAKES[0], "--club", NAMESAKES[1], home=rated_home).out
    assert "Club 1-10 (Simulated League 1)" in shown and "Club 1-10 (Simulated League 2)" in shown


def test_a_player_with_a_few_minutes_is_only_a_guess(ratings, rated_home, command):
    novice = ratings.top(min_minutes=0).sort("minutes")["player_id"][0]
    alone, compared = (
        command("player", novice, home=rated_home).out,
        command("compare", novice, "kante", home=rated_home).out,
    )
    assert "only a guess" in alone and "only a guess" in compared and "probability" not in compared
    assert ratings.replace(novice)["p_upgrade"].count() == 0
    assert ratings.player(novice).on_off.filter(pl.col("minutes") < 450)["on_per_90"].count() == 0


def test_a_brief_needs_no_other_file_and_keeps_names_as_text(ratings, rated_home, command):
    player = ratings.player(AWKWARD_NAMES[0]).ratings.row(0, named=True)
    club = GUEST if player["team"] == HOST else HOST
    assert command("brief", player["player_id"], "--for", club, "--output", "out.html", home=rated_home).status == 0
    page, swap = Path("out.html").read_text(encoding="utf-8"), ratings.lineup(club, player["player_id"], years=3)
    assert f"{abs(swap['points'].item()):.1f} points over 3 seasons" in page and "Simulated data" in page
    assert "&lt;script&gt;" in page and not re.search("<script|src=|href=|url\\(", page)
    assert (
        "source folder"
        in command("brief", "kante", "--for", club, "--output", rated_home.landing / "a.html", home=rated_home).err
    )


def test_a_name_has_no_raw_entity(ratings):
    assert ratings.player("kovac").ratings["name"][0] == "Simulated Kovač"


def test_no_text_takes_a_player_for_a_man():
    folders = [Path(each.__file__).parent for each in (pm_pipeline, dagster_project)]
    files = [path for folder in folders for path in folder.rglob("*") if path.suffix in (".py", ".js", ".html")]
    files += [
        DOCS.parent / "README.md",
        *(page for page in DOCS.glob("*.md") if page.name != "paper.md"),
    ]  # it names men
    assert [path.name for path in files if re.search(r"(?i)\b(he|him|his)\b", path.read_text(encoding="utf-8"))] == []
