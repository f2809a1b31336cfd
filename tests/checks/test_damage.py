"""Seeded damage to sound input. It may cost the match that it hits, and never changes another."""

import json
import random
import re

import polars as pl
import pytest

from pm_pipeline.errors import FeedError
from pm_pipeline.feeds.discovery.reading import OUR_FAULT
from tests.support import formats
from tests.support.homes import checked, only, read_folder, stints_of

TABLES = ("matches", "lineups", "events", "shots")
JUNK = (None, "?", "#REF!", "-1", "0", "7", "1e9", "100000000", "2042-03-01", "45+99", "away", "true", "goal", "Ω")


@pytest.fixture(scope="module")
def sound(small_tables):
    tables = only(small_tables, pl.col("season") == pl.col("season").min())
    return {name: tables[name].cast(pl.String) for name in TABLES}


def stints_by_match(tables):
    frames = checked(stints_of(tables))
    players = frames["appearances"].select("match_id", "side", "player_id", "first_stint", "last_stint").sort(pl.all())
    stints, players = (frame.partition_by("match_id", as_dict=True) for frame in (frames["stints"], players))
    return {key[0].partition(":")[2]: (rows.rows(), players[key].rows()) for key, rows in stints.items()}


@pytest.fixture(scope="module")
def expected(sound):
    return stints_by_match(sound)


@pytest.mark.parametrize("seed", range(40))
def test_damage_to_a_row_or_a_cell_stays_in_its_match(seed, sound, expected):
    rng = random.Random(seed)
    frame = sound[name := TABLES[seed % len(TABLES)]]
    rows = frame.to_dicts()
    at = rng.randrange(len(rows))
    hit = rows[at]["match_id"]
    match rng.choice(["cell", "cell", "cell", "delete", "repeat", "shift"]):
        case "cell":
            rows[at][rng.choice(frame.columns)] = rng.choice(JUNK)
        case "delete":
            del rows[at]
        case "repeat":
            rows.append(rows[at])
        case "shift":
            rows[at] = dict(zip(frame.columns, [None, *rows[at].values()], strict=False))
    found = stints_by_match(sound | {name: pl.DataFrame(rows, frame.schema)})
    assert {key: found.get(key) for key in expected if key != hit} == {k: v for k, v in expected.items() if k != hit}


@pytest.mark.parametrize("seed", range(12))
def test_a_table_cut_short_leaves_each_match_as_it_was_or_takes_it_out(seed, sound, expected):
    frame = sound[name := TABLES[seed % len(TABLES)]]
    kept = frame.head(random.Random(seed).randrange(frame.height // 4, frame.height * 3 // 4))
    found = stints_by_match(sound | {name: kept})
    assert found == {key: expected[key] for key in found}
    assert set(kept["match_id"].unique(maintain_order=True)[:-1]) <= found.keys()


@pytest.mark.parametrize("name", TABLES)
def test_a_table_of_nonsense_gives_no_match(name, sound):
    try:
        assert stints_by_match(sound | {name: sound[name].with_columns(pl.exclude("match_id").str.reverse())}) == {}
    except FeedError as error:
        assert name in str(error)


@pytest.mark.parametrize("name", formats.FORMATS)
def test_no_damaged_value_crashes_a_reader_or_gives_an_impossible_match(name, tmp_path):
    files = formats.write_files(formats.FORMATS[name](), tmp_path / "in")
    rng, paths = random.Random(name), sorted(path for path in files.rglob("*") if path.is_file())
    for _ in range(10):
        path = rng.choice(paths)
        good = path.read_bytes()
        value = rng.choice(list(re.finditer(rb'"[^"<>]{0,30}"(?![:\w])|\b\d+\b', good)))
        path.write_bytes(
            good[: value.start()] + json.dumps(rng.choice([*JUNK, 10**8, -1, []])).encode() + good[value.end() :]
        )
        catalogue, frames = read_folder(files, tmp_path / "home")
        assert not any(OUR_FAULT in error for error in catalogue.errors)
        assert all(
            76 <= minutes <= 200 for minutes in frames["stints"].group_by("match_id").agg(pl.sum("minutes"))["minutes"]
        )
        path.write_bytes(good)
