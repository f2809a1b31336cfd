import datetime as dt
import random

import polars as pl
import pytest

from pm_pipeline.errors import PlusMinusError
from pm_pipeline.feeds.schema import FIFA_ROWS, KEEPER_SKILLS, MEMBERSHIPS, ODDS_ROWS, PROFILES
from pm_pipeline.linking.clusters import same_as
from pm_pipeline.linking.fifa import link_keepers
from pm_pipeline.linking.link import link, linked_corpus
from pm_pipeline.linking.odds import link_odds
from pm_pipeline.linking.overrides import NO_OVERRIDES, read_overrides
from pm_pipeline.linking.schema import LINKS
from pm_pipeline.stints.corpus import Corpus
from pm_pipeline.xg.features import shot_facts
from tests.support.homes import only, stints_of
from tests.support.matches import match, together

PREFERENCE = ("wyscout", "tables")


def made_up_word(seed):
    return "".join(random.Random(seed).choices("bcdfghklmnprstvzaeiou", k=9))


def as_feed(tables, feed, is_abbreviated=False, has_birth_dates=False):
    """The same matches as another provider would name them."""
    frames = stints_of(tables)
    ids = frames["people"]["player_id"]
    names = [f"{made_up_word(an_id)[: 1 if is_abbreviated else 9]} {made_up_word(an_id * 2)}" for an_id in ids]
    frames["people"] = frames["people"].with_columns(pl.when(has_birth_dates).then("birth_date"), name=pl.Series(names))
    if is_abbreviated:
        renamed = pl.col("league", "home_team", "away_team").str.replace("Simulated", "Made-up")
        frames["matches"] = frames["matches"].with_columns(renamed, pl.col("date") + pl.duration(days=1))
    prefixed = pl.selectors.ends_with("_id").as_expr().str.replace("tables:", f"{feed}:")
    return {name: frame.with_columns(prefixed) for name, frame in frames.items()}


def overrides(tmp_path, *rows):
    (tmp_path / "links.csv").write_text("\n".join(["Kind;ID;Same as", *rows]))
    return read_overrides(tmp_path / "links.csv")


def test_a_match_in_two_feeds_counts_once_and_links_its_players_clubs_and_league(small_tables):
    first_season = only(small_tables, pl.col("season") == "2016-17")
    frames = together(as_feed(small_tables, "tables"), as_feed(first_season, "wyscout", is_abbreviated=True))
    linked = link(frames, PREFERENCE, NO_OVERRIDES)
    corpus, players = linked_corpus(frames.get, linked), same_as(linked["links"], "player")
    assert corpus.matches["match_id"].str.starts_with("wyscout").to_list() == [True] * 30 + [False] * 60
    assert (corpus.matches["league"].n_unique(), corpus.sides()["team_id"].n_unique()) == (1, 6)
    assert players == {f"tables:{each}": f"wyscout:{each}" for each in first_season["lineups"]["player_id"]}
    assert corpus.appearances["player_id"].n_unique() == small_tables["lineups"]["player_id"].n_unique()
    assert link(frames, PREFERENCE[::-1], NO_OVERRIDES)["matches"]["match_id"].str.starts_with("tables").all()


def one_season_after_another(tables, later_league="Simulated League 1", **options):
    early, late = (only(tables, pl.col("season") == season) for season in ("2016-17", "2017-18"))
    renamed = pl.col("home_team", "away_team").str.replace("Simulated", "Made-up")
    late["matches"] = late["matches"].with_columns(renamed, league=pl.lit(later_league))
    in_both = set(early["lineups"]["player_id"]) & set(late["lineups"]["player_id"])
    return together(as_feed(early, "tables", **options), as_feed(late, "wyscout", **options)), in_both


def test_without_a_shared_match_the_birth_date_and_name_link_a_player_wherever_he_goes(small_tables):
    frames, in_both = one_season_after_another(small_tables, has_birth_dates=True)
    expected = {f"tables:{each}": f"wyscout:{each}" for each in in_both}
    assert same_as(link(frames, PREFERENCE, NO_OVERRIDES)["links"], "player") == expected


def test_a_feed_that_takes_over_from_another_is_linked_by_its_squads(small_tables):
    frames, _ = one_season_after_another(small_tables, "Made-up Division")
    links, number = link(frames, PREFERENCE, NO_OVERRIDES)["links"], pl.col("team_id").str.tail(4)
    clubs = frames["squads"].group_by(pl.col("player_id").str.tail(6)).agg(seasons=pl.len(), clubs=number.n_unique())
    assert same_as(links, "player") == {
        f"tables:{each}": f"wyscout:{each}" for each in clubs.filter(seasons=2)["player_id"]
    }
    moved = links.filter(evidence="a rare name, after a move")["id"].str.tail(6)
    assert sorted(moved) == sorted(clubs.filter(clubs=2)["player_id"]) != []
    assert same_as(links, "club") == {
        f"tables:Simulated Club 1-0{each}": f"wyscout:Made-up Club 1-0{each}" for each in range(1, 7)
    }
    assert same_as(links, "league") == {"Simulated League 1": "Made-up Division"}


def test_a_name_alone_links_nobody(small_tables):
    frames, _ = one_season_after_another(small_tables)
    is_kept = pl.col("player_id").str.starts_with("tables") | pl.col("player_id").str.ends_with("7")
    frames["people"] = frames["people"].with_columns(
        pl.when(is_kept).then("name").otherwise(pl.col("name").str.reverse())
    )
    assert same_as(link(frames, PREFERENCE, NO_OVERRIDES)["links"], "player") == {}


def test_profiles_give_ages_and_roles_to_another_feeds_players_without_any_match_of_their_own(small_tables):
    frames, described = as_feed(small_tables, "wyscout"), as_feed(small_tables, "transfermarkt", has_birth_dates=True)
    profiles = PROFILES.gather([described["people"].unique("player_id").with_columns(position=pl.lit("CB"))])
    memberships = MEMBERSHIPS.gather([described["squads"].with_columns(until=dt.date(2030, 1, 1))])
    frames |= {"profiles": profiles, "memberships": memberships}
    corpus = linked_corpus(frames.get, link(frames, ["transfermarkt"], NO_OVERRIDES))
    assert corpus.people["player_id"].str.starts_with("wyscout").all()
    born = {each[-6:]: day for each, day in corpus.people["player_id", "birth_date"].rows()}
    assert born == {each[-6:]: day for each, day in profiles["player_id", "birth_date"].rows()}
    assert set(corpus.appearances["position", "role"].rows()) == {
        ("GK", "GK"),
        ("DF", "CB"),
        ("MF", None),
        ("FW", None),
    }


def test_the_override_file_joins_and_parts_players(small_tables, tmp_path):
    frames = together(as_feed(small_tables, "tables"), as_feed(small_tables, "wyscout"))
    told = overrides(tmp_path, "player;tables:P00001;", "Player;tables:P00003;wyscout:P00004")
    players = same_as(link(frames, PREFERENCE, told)["links"], "player")
    assert ("tables:P00001" in players, players["tables:P00003"]) == (False, "wyscout:P00004")
    with pytest.raises(PlusMinusError, match="row 2: id 'P1' must carry its feed"):
        overrides(tmp_path, "player;P1;tables:P2")


@pytest.mark.parametrize(("goals", "accepted", "rejected"), [([], 1, 0), ([(5, "goal", "H9")], 0, 2)])
def test_one_fixture_under_two_ids_counts_once_or_if_they_conflict_not_at_all(goals, accepted, rejected):
    tables = together(match(), match(*goals, number=2))
    tables["matches"] = tables["matches"].with_columns(date=dt.date(2024, 3, 1))
    linked = link(stints_of(tables), PREFERENCE, NO_OVERRIDES)
    assert (linked["matches"].height, linked["rejected_matches"].height) == (accepted, rejected)


def test_odds_are_linked_by_results_whatever_the_names_and_never_against_the_score(simulated):
    matches = simulated.corpus.matches.filter(kind="league").with_row_index("number", 1)
    codes = {team: made_up_word(team) for team in matches["home_team"].unique()}
    rows = matches.with_columns(
        pl.col("home_team", "away_team").replace(codes),
        pl.col("home_goals") + (pl.col("number") == 7),
        division="league",
        bookmaker=pl.lit("bet365"),
        home_odds=1 + pl.col("number"),
        draw_odds=2.0,
        away_odds=2.0,
    )
    odds = link_odds(simulated.corpus.matches, ODDS_ROWS.conform(rows)).join(matches, on="match_id")
    assert set(matches["number"]) - set(odds["number"]) == {7}
    assert odds["p_home"].to_list() == pytest.approx((1 / (2 + odds["number"])).to_list())


def test_keepers_are_linked_on_firm_evidence_and_never_to_a_later_edition(small_tables, tmp_path):
    corpus = Corpus.of(as_feed(small_tables, "tables", has_birth_dates=True))
    keepers = (
        corpus.placed_shots.join(corpus.matches, on="match_id")
        .group_by("keeper_id")
        .agg(pl.col("season").n_unique())
        .sort("season", "keeper_id", descending=True)["keeper_id"]
    )
    sure, unsure, told = (
        corpus.people.row(by_predicate=pl.col("player_id") == each, named=True) for each in keepers[:3]
    )
    entries = [
        sure | {"fifa_id": "fifa:1", "edition": 18} | dict.fromkeys(KEEPER_SKILLS, 80),
        sure | {"fifa_id": "fifa:1", "edition": 20} | dict.fromkeys(KEEPER_SKILLS, 90),
        unsure
        | {"fifa_id": "fifa:2", "edition": 18, "birth_date": dt.date(1970, 1, 1)}
        | dict.fromkeys(KEEPER_SKILLS, 70),
        {"fifa_id": "fifa:3", "edition": 18, "name": "Somebody Else"} | dict.fromkeys(KEEPER_SKILLS, 60),
    ]
    found = link_keepers(
        corpus,
        FIFA_ROWS.from_rows({name: each.get(name) for name in FIFA_ROWS.columns} for each in entries),
        LINKS.from_rows(),
        overrides(tmp_path, f"fifa;{told['player_id']};3"),
    )
    status = dict(found["fifa_links"].select("player_id", "status").rows())
    assert [status[each] for each in keepers[:4]] == ["linked", "doubtful", "linked", "not found"]
    faced = shot_facts(corpus, found["keeper_ratings"]).filter(keeper_id=sure["player_id"])
    assert dict(faced.select("edition", "diving").rows()) == {17: None, 18: 80, 19: 80}
