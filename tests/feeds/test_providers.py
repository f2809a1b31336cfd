"""Every provider's reader, on one scripted match."""

import json
import random
import re

import polars as pl
import pytest

from tests.support.formats import FORMATS, write_files
from tests.support.homes import read_folder


@pytest.fixture(scope="module", params=FORMATS)
def match(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    catalogue, frames = read_folder(write_files(FORMATS[request.param](), folder / "in"), folder / "home")
    assert not catalogue.errors
    assert frames["rejected_matches"]["reason"].to_list() == []
    number = pl.selectors.by_name("player_id", require_all=False).as_expr().str.extract(r"(\d+)$").cast(int)
    return {name: frame.with_columns(number) for name, frame in frames.items()} | {"format": request.param}


def has_shots(match):
    return match["format"] not in ("api_football", "transfermarkt")


def spell(match, player):
    return match["appearances"].filter(player_id=player).select("first_stint", "last_stint").rows()


def test_the_score_has_extra_time_and_no_shoot_out_or_cancelled_goal(match):
    score = (1, 1) if match["format"] == "understat" else (2, 2)
    assert match["matches"].select("home_team", "home_goals", "away_goals").rows() == [("Simulated Rovers", *score)]
    assert match["stints"].select(pl.col("home_goals", "away_goals").sum()).row(0) == score


def test_an_own_goal_counts_for_the_other_side_and_is_no_shot(match):
    assert match["goals"].filter("is_own_goal").select("side", "player_id").rows() == [("away", 103)]
    assert 103 not in match["placed_shots"]["player_id"]


def test_first_half_stoppage_time_comes_before_a_half_time_change(match):
    assert match["goals"].filter("is_own_goal")["stint"].to_list() == [1]
    assert match["placed_shots"].filter(shot_type="header")["stint"].to_list() == [2] * has_shots(match)
    assert match["stints"]["start_clock"][1] == 45
    assert (spell(match, 102), spell(match, 112)) == ([(1, 1)], [(2, 5)])


def test_only_the_first_eleven_start(match):
    starters = match["appearances"].filter(first_stint=1)["player_id"]
    assert sorted(starters) == [*range(101, 112), *range(201, 212)]


def test_a_double_change_makes_one_stint(match):
    assert [spell(match, player) for player in (209, 210, 212, 213)] == [[(1, 2)]] * 2 + [[(3, 5)]] * 2
    assert match["stints"]["start_clock"].to_list() == pytest.approx([0, 45, 60.5, 70.5, 80.5])


def test_a_second_yellow_and_an_unreplaced_player_leave_their_sides_short(match):
    assert match["stints"]["manpower"].to_list() == [0, 0, 0, 1, 0]
    assert (spell(match, 204), spell(match, 107)) == ([(1, 3)], [(1, 4)])


def test_a_card_on_the_bench_and_treatment_change_nothing(match):
    assert sorted(match["dismissals"]["player_id"]) == [107, 204]
    assert (spell(match, 215), spell(match, 205)) == ([], [(1, 5)])


def test_the_match_lasts_as_long_as_its_own_periods(match):
    minutes = {"understat": 90, "tables": 122, "espn": 126, "api_football": 122, "transfermarkt": 120}.get(
        match["format"], 47 + 49 + 16 + 16
    )
    assert match["stints"]["minutes"].sum() == pytest.approx(minutes)


def test_shots_have_their_types_places_and_keepers(match):
    shots = match["placed_shots"]
    if not has_shots(match):
        assert shots.is_empty()
        return
    kinds = [("open_play", True), ("header", False), ("open_play", True), ("penalty", True)]
    assert shots.select("shot_type", "is_goal").rows() == kinds[: 2 if match["format"] == "understat" else 4]
    assert shots.select("x", (pl.col("y") - 0.5).abs()).row(0) == pytest.approx((0.9, 0.05))
    assert shots["keeper_id"][0].endswith(":201")
    assert shots["lead"][:2].to_list() == [0, 0]


def test_names_are_unescaped(match):
    assert match["people"].filter(player_id=109)["name"].item() == "Simulated Müller 109"


def test_only_opta_has_a_big_chance_mark(match):
    has_mark = match["format"].startswith(("opta", "statsperform"))
    assert match["placed_shots"]["is_big_chance"].first() is (False if has_mark else None)


@pytest.mark.parametrize("name", FORMATS)
def test_a_goal_too_many_rejects_the_match(name, tmp_path):
    lower = {
        "tables": (",2,2,cup", ",1,2,cup"),
        "opta": ('home_score="2"', 'home_score="1"'),
        "statsperform_json": ('"et": {"home": 2', '"et": {"home": 1'),
        "statsperform_xml": ('<et home="2"', '<et home="1"'),
        "statsbomb": ('"home_score": 2', '"home_score": 1'),
        "wyscout": ('"scoreET": 2', '"scoreET": 1'),
        "understat": ('"h": "1"', '"h": "0"'),
        "wyscout_api": ('"scoreET": 2', '"scoreET": 1'),
        "espn": ('"score": "2"', '"score": "1"'),
        "api_football": ('"goals": {"home": 2', '"goals": {"home": 1'),
        "transfermarkt": ("Rovers,4", "Rovers,1"),
    }[name]
    files = {file: text.replace(*lower) for file, text in FORMATS[name]().items()}
    _, frames = read_folder(write_files(files, tmp_path / "in"), tmp_path / "home")
    assert frames["matches"].is_empty()
    assert "goals add up to" in frames["rejected_matches"]["reason"].item()


def test_a_listed_match_without_its_file_is_waiting(tmp_path):
    catalogue, frames = read_folder(write_files(FORMATS["statsbomb"](), tmp_path / "in"), tmp_path / "home")
    assert (frames["waiting_matches"]["match_id"].to_list(), catalogue.errors) == (["statsbomb:8"], [])


def test_wyscouts_opportunity_tag_is_never_read(tmp_path):
    files = FORMATS["wyscout"]()
    events = [
        each | {"tags": [tag for tag in each["tags"] if tag["id"] != 201]}
        for each in json.loads(files["events_Cup.json"])
    ]
    with_tag, without = (
        read_folder(write_files(each, tmp_path / name), tmp_path / f"{name}-home")[1]["placed_shots"]
        for name, each in {"a": files, "b": files | {"events_Cup.json": json.dumps(events)}}.items()
    )
    assert with_tag.equals(without)


def mutate(text, rng):
    start = rng.randrange(len(text))
    value = rng.choice(list(re.finditer(r"\d+|(?<=[\",])[A-Za-z_ ]+(?=[\",])", text)))
    odd = ["", "0", "-1", "3", "99999999999999999999", "1e400", "null", "NaN", "[]", "é\0"]
    return rng.choice(
        [text[:start], text[:start] + text[start + rng.randrange(1, 200) :], text[:start] + text[start // 2 :]]
        + [text[: value.start()] + rng.choice(odd) + text[value.end() :]] * 9
    )


@pytest.mark.parametrize("name", FORMATS)
def test_a_mutated_file_gives_sound_stints_or_a_message_that_names_it(name, tmp_path):
    rng = random.Random(name)
    for attempt in range(40):
        files = FORMATS[name]()
        file = rng.choice([*files, max(files, key=lambda each: len(files[each]))])
        folder = write_files(files | {file: mutate(files[file], rng)}, tmp_path / str(attempt))
        catalogue, frames = read_folder(folder, tmp_path / f"home-{attempt}")
        assert all(str(folder) in message for _, _, message in catalogue.problems)
        assert (frames["stints"]["minutes"] > 0).all()
        assert frames["stints"]["home_goals"].sum() == frames["matches"]["home_goals"].sum()


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [(r'"time": "?[789]\d"?', '"time": "60"', "abandoned"), (r'"minute": "?10"?', '"minute": "130"', "minute 130")],
)
def test_an_understat_match_of_an_impossible_length_is_rejected(old, new, reason, tmp_path):
    for path in write_files(FORMATS["understat"](), tmp_path / "in").rglob("*.json"):
        path.write_text(re.sub(old, new, path.read_text()))
    assert reason in read_folder(tmp_path / "in", tmp_path / "home")[1]["rejected_matches"]["reason"].item()
