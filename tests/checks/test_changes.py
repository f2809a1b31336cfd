"""Who was on, and for how long."""

from dataclasses import replace

import polars as pl
import pytest

from pm_pipeline.feeds.providers.tables.assembly import feed_from_sheets
from pm_pipeline.feeds.schema import TOUCHES
from pm_pipeline.feeds.tabular.sheet import sheet_from_frame
from pm_pipeline.stints.build import build_stints
from tests.support.homes import stints_of
from tests.support.matches import changed, match, reasons

EVERY_ROW = pl.lit(True)


def minutes_of(frames):
    return {an_id.partition(":")[2]: minutes for an_id, minutes in frames["appearances"]["player_id", "minutes"].rows()}


@pytest.mark.parametrize("word", ["Sub", "subst", "SUBSTITUTION", "substitution (injury)", "Wechsel", "player change"])
def test_a_substitution_under_another_word_is_one(word):
    minutes = minutes_of(stints_of(match((61, word, "H9", "H12"))))
    assert (minutes["H9"], minutes["H12"]) == (60.5, 29.5)


def test_the_two_halves_of_a_substitution_may_have_a_row_each():
    minutes = minutes_of(stints_of(match((61, "sub off", "H9"), (61, "substitution_on", "H12"))))
    assert (minutes["H9"], minutes["H12"]) == (60.5, 29.5)


@pytest.mark.parametrize("event", [(61, "tactical", "H9", "H12"), (61, "expulsion?", "H9"), (30, "abandoned", "H9")])
def test_an_unknown_row_that_may_change_the_line_up_rejects_its_match(event):
    assert event[1] in reasons(stints_of(match(event)))["1"]


def test_a_red_card_under_the_wrong_side_sends_its_player_off():
    frames = stints_of(changed(match((11, "red_card", "H2")), "events", EVERY_ROW, side="away"))
    assert (minutes_of(frames)["H2"], frames["stints"]["manpower"].to_list()) == (10.5, [0, -1])


def test_minute_48_of_the_first_half_comes_before_half_time():
    tables = match((48, "goal", "H9"), (46, "substitution", "H9", "H12"))
    tables = changed(tables, "events", EVERY_ROW, half=pl.col("type").replace({"goal": "1", "substitution": "2"}))
    assert stints_of(tables)["stints"].select("minutes", "home_goals").rows() == [(48, 1), (45, 0)]


@pytest.mark.parametrize(
    ("events", "cells", "minutes"),
    [
        ([], {"kind": "cup", "extra_time": "yes"}, 120),
        ([(103, "goal", "H9")], {"kind": "cup", "golden_goal": "yes"}, 103),
        ([(10, "goal", "H9"), (93, "substitution", "H9", "H12")], {}, 93),
        ([(93, "goal", "H9")], {"kind": "cup", "extra_time": "no"}, 93),
        ([("89+1", "goal", "H9")], {}, 90),
    ],
)
def test_the_length_of_a_match(events, cells, minutes):
    assert stints_of(changed(match(*events), "matches", EVERY_ROW, **cells))["stints"]["minutes"].sum() == minutes


@pytest.mark.parametrize("minute", [100_000_000, "90+400", 200, -5])
def test_a_minute_that_no_match_has_rejects_it(minute):
    assert "minute" in reasons(stints_of(match((minute, "goal", "H9"))))["1"]


def with_touches(tables, spells):
    """Each man plays the ball every four minutes, from and to the given minute."""
    feed = feed_from_sheets({name: [sheet_from_frame(name, frame)] for name, frame in tables.items()}, "test")
    spells = {f"{side}{number}": (0, 90) for side in "HA" for number in range(1, 12)} | spells
    touches = TOUCHES.from_rows(
        {"match_id": "1", "period": 1 + minute // 45, "second": minute % 45 * 60.0, "player_id": man}
        | {"side": "home" if man[0] == "H" else "away"}
        for man, (first, last) in spells.items()
        for minute in range(first, last, 4)
    )
    return build_stints(replace(feed, touches=touches).with_id_prefix("tables"))


def test_a_missing_entrant_is_the_man_who_then_plays():
    frames = with_touches(match((61, "substitution", "H9")), {"H9": (0, 60), "H12": (62, 90)})
    assert (minutes_of(frames)["H12"], set(frames["stints"]["manpower"])) == (29.5, {0})


def test_a_missing_substitution_is_found_from_who_stops_and_who_starts():
    minutes = minutes_of(with_touches(match(), {"H9": (0, 60), "H12": (62, 90)}))
    assert (minutes["H9"], minutes["H12"]) == (61, 29)


def test_a_twelfth_man_rejects_the_match():
    assert "tables:H12 keeps playing" in reasons(with_touches(match(), {"H12": (50, 90)}))["1"]


@pytest.mark.parametrize(("code", "position"), [("SW", "DF"), ("LF", "FW"), ("RF", "FW"), ("SS", "FW"), ("??", None)])
def test_positions(code, position):
    frames = stints_of(changed(match(), "lineups", pl.col("player_id") == "H5", position=code))
    assert frames["appearances"].filter(player_id="tables:H5")["position"].item() == position


@pytest.mark.parametrize(("word", "minutes"), [("Second booking", 60.5), ("R", 60.5), ("Yellow card (sub)", 90)])
def test_words_for_cards(word, minutes):
    assert minutes_of(stints_of(match((61, word, "H9"))))["H9"] == minutes


def test_a_name_where_an_id_belongs_is_that_player():
    tables = changed(match((61, "red_card", "H9")), "events", EVERY_ROW, player_id="Simulated home 9")
    assert minutes_of(stints_of(tables))["H9"] == 60.5


@pytest.mark.parametrize(
    ("kind", "cells"),
    [
        ("substitution", {"player_in_id": None}),
        ("substitution", {"player_in_id": "?" + pl.col("player_in_id")}),
        ("red_card", {"player_id": "?7"}),
    ],
)
def test_a_column_that_is_wrong_all_season_rejects_the_matches_that_it_touches(kind, cells, small_tables):
    tables = changed(small_tables, "events", pl.col("type") == kind, **cells)
    touched = set(small_tables["events"].filter(type=kind)["match_id"])
    assert set(reasons(stints_of({name: tables[name] for name in ("matches", "lineups", "events")}))) == touched
