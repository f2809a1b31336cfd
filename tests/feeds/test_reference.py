"""Market values, tiers and roles, as people and providers write them."""

import datetime as dt

import polars as pl
import pytest

from pm_pipeline.feeds import vocabulary
from pm_pipeline.feeds.discovery.catalogue import REFERENCE
from pm_pipeline.feeds.discovery.scan import scan
from pm_pipeline.feeds.positions import position_from_actions
from pm_pipeline.feeds.tabular import cells
from pm_pipeline.linking.reference import link_tiers, link_valuations
from pm_pipeline.linking.schema import LINKS
from tests.support.homes import stints_of, with_tables
from tests.support.matches import changed, match


@pytest.mark.parametrize(
    "cell",
    ["1500000", "1500000.0", "1,500,000", "1.500.000,00", "1 500 000 €", "1.5e+06", "€1.50m", "1,5 Mio. €", "1500k"],
)
def test_a_sum_is_the_same_however_it_is_written(cell):
    assert cells.euros(cell) == 1_500_000


@pytest.mark.parametrize("cell", ["$1.5m", "£2000000", "-5", "1.5.0", "lots", "2bn"])
def test_what_is_no_sum_in_euros_is_refused(cell):
    with pytest.raises(ValueError, match="is not a sum in euros"):
        cells.euros(cell)


def test_the_tables_may_lie_anywhere_and_their_faults_cost_no_match(tmp_path):
    home = with_tables(tmp_path, match())
    (home.landing / "worth.csv").write_text(
        "Our values\n\nPlayer ID;Date;Value EUR\nH1;31/01/2020;1.500.000\nH2;31/01/2020;?\n"
    )
    (home.landing / "data" / "tiers.csv").write_text("league,country,tier\nOne,Nowhere,2\nCup,Nowhere,\n")
    (home.landing / "data" / "leagues.csv").write_text("id,name\n1,One\n")
    catalogue = scan(home)
    feeds = catalogue.read_parts(home, REFERENCE)
    assert [row for feed in feeds for row in feed.valuations.rows()] == [("tables:H1", dt.date(2020, 1, 31), 1.5e6)]
    assert [row for feed in feeds for row in feed.leagues.rows()] == [("One", "Nowhere", 2)]
    assert (catalogue.errors, len(catalogue.partitions)) == ([], 1)
    assert any("row 5: value_eur '?' is not a sum" in message for _, _, message in catalogue.problems)


def test_a_value_finds_its_player_through_links_feeds_and_lost_zeros():
    rows = pl.DataFrame(
        {
            "player_id": ["tables:7", "tables:a", "tables:opta:1", "tables:09"],
            "date": dt.date(2020, 1, 1),
            "value_eur": [1.0, 2, 3, 4],
        }
    )
    links = LINKS.from_rows([{"kind": "player", "id": "tables:a", "same_as": "wyscout:5"}])
    found = link_valuations(rows, pl.Series(["tables:007", "wyscout:5", "opta:1", "tables:9"]), links)
    assert found.select("player_id", "value_eur").rows() == [
        ("opta:1", 3),
        ("tables:007", 1),
        ("tables:9", 4),
        ("wyscout:5", 2),
    ]


def test_a_tier_comes_from_the_table_or_else_from_a_well_known_name():
    told = pl.DataFrame({"league": ["Serie A", "France Ligue 2"], "country": ["Italy", "France"], "tier": [1, 9]})
    matches = pl.DataFrame({"league": ["Serie A", "Série A", "French Ligue 2", "Spanish LALIGA 2"], "kind": "league"})
    assert link_tiers(told, matches, LINKS.from_rows()).rows() == [
        ("French Ligue 2", "France", 9),
        ("Serie A", "Italy", 1),
        ("Spanish LALIGA 2", "Spain", 2),
    ]


@pytest.mark.parametrize(
    ("written", "position", "role"),
    [
        ("Left Center Back", "DF", "CB"),
        ("Right Wing Back", "DF", "FB"),
        ("Left Defensive Midfield", "MF", "DM"),
        ("Center Attacking Midfield", "MF", "AM"),
        ("Right Center Midfield", "MF", "CM"),
        ("lm", "MF", "W"),
        ("Left Wing", "FW", "W"),
        ("Centre-Forward", "FW", "CF"),
        ("Defender", "DF", None),
    ],
)
def test_a_detailed_position_gives_a_role(written, position, role):
    frames = stints_of(changed(match(), "lineups", pl.col("player_id") == "H5", position=written))
    assert frames["appearances"].filter(player_id="tables:H5").select("position", "role").row(0) == (position, role)
    assert not vocabulary.is_unknown_position(written)


@pytest.mark.parametrize(
    ("line", "x", "y", "count", "code"),
    [
        ("DF", 0.3, 0.4, 30, "CB"),
        ("DF", 0.5, 0.9, 30, "FB"),
        ("MF", 0.4, 0.5, 30, "DM"),
        ("FW", 0.7, 0.1, 30, "W"),
        ("FW", 0.7, 0.1, 3, "FW"),
    ],
)
def test_where_a_player_acts_gives_his_role(line, x, y, count, code):
    assert position_from_actions(line, [(x, y)] * count) == code
