"""Facts of real matches, known from their providers."""

import polars as pl
import pytest
from kloppy import opta

from pm_pipeline.feeds.discovery.catalogue import REFERENCE
from pm_pipeline.home import Home
from pm_pipeline.inplay.hazards import fit_hazards
from pm_pipeline.inplay.probabilities import inplay_table
from pm_pipeline.linking.clusters import same_as
from pm_pipeline.linking.fifa import link_keepers
from pm_pipeline.linking.link import link, linked_corpus
from pm_pipeline.linking.odds import link_odds
from pm_pipeline.linking.overrides import NO_OVERRIDES
from pm_pipeline.linking.schema import KEEPER_RATINGS, LINKS
from pm_pipeline.settings import Settings
from pm_pipeline.stints.corpus import Corpus
from pm_pipeline.xg.model import fit_xg, training_facts
from tests.support.homes import read_folder
from tests.support.matches import together

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("known_answers")]


@pytest.fixture(scope="module")
def read(real_data, tmp_path_factory):
    found = {}

    def frames(name):
        if name not in found:
            home = tmp_path_factory.mktemp("home")
            catalogue, found[name] = read_folder(real_data / name, home)
            assert catalogue.errors == []
            for table in ("odds_rows", "fifa_rows") if name in ("odds", "fifa") else ():
                found[name][table] = pl.concat(
                    getattr(feed, table) for feed in catalogue.read_parts(Home.locate(home), REFERENCE)
                )
        return found[name]

    return frames


def regulars(corpus):
    return corpus.appearances.group_by("player_id").agg(pl.col("minutes").sum()).filter(pl.col("minutes") >= 900)


@pytest.mark.parametrize(
    ("name", "accepted", "rejected"), [("wyscout", 1940, 1), ("three-leagues", 3040, 0), ("world", 13255, 231)]
)
def test_every_accepted_match_is_sound(read, name, accepted, rejected):
    frames = read(name)
    assert (frames["matches"].height, frames["rejected_matches"].height) == (accepted, rejected)
    totals = frames["stints"].group_by("match_id").agg(pl.col("home_goals", "away_goals").sum())
    assert frames["matches"].join(totals, on=totals.columns).height == accepted
    assert frames["stints"]["minutes"].min() > 0
    on_pitch = (
        frames["appearances"]
        .with_columns(stint=pl.int_ranges("first_stint", pl.col("last_stint") + 1))
        .explode("stint")
    )
    assert on_pitch.group_by("match_id", "side", "stint").len()["len"].max() == 11


def test_wyscouts_shots_and_goals(read):
    frames = read("wyscout")
    shots = frames["placed_shots"]
    assert frames["rejected_matches"]["match_id"].item() == "wyscout:2499781"
    assert (shots.height, shots["is_goal"].sum(), shots.filter(shot_type="penalty").height) == (45_869 - 19, 5052, 582)
    assert (frames["goals"].height, frames["goals"]["is_own_goal"].sum()) == (5052 + 3 + 168, 168)


def test_xg_on_wyscout(read):
    facts = training_facts(Corpus.of(read("wyscout")), KEEPER_RATINGS.from_rows())
    shots = facts.with_columns(fit_xg(facts, Settings().xg).score(facts))
    english = shots.join(read("wyscout")["matches"].filter(league="England Premier League"), on="match_id")
    assert ((english["xg"] - english["is_goal"]) ** 2).mean() <= 0.0830
    assert shots["xg"].sum() == pytest.approx(5052, rel=0.02)


def test_kick_off_chances_are_near_each_wyscout_competitions_results(read):
    corpus = Corpus.of(read("wyscout"))
    margin = pl.col("home_goals") - pl.col("away_goals")
    seen = corpus.matches.group_by("league").agg(
        p_home=(margin > 0).mean(), p_draw=(margin == 0).mean(), p_away=(margin < 0).mean()
    )
    stated = inplay_table(fit_hazards(corpus), corpus.matches).filter(minute=0, goal_difference=0, manpower=0)
    assert stated.sort("league").select("^p_.*$").to_numpy() == pytest.approx(
        seen.sort("league").select("^p_.*$").to_numpy(), abs=0.06
    )


@pytest.mark.parametrize(
    ("match_id", "score", "substitutes", "left", "shots", "stints"),
    [
        ("opta:1009316", (2, 1), 6, [], 28, 7),
        ("statsperform:71pif9hi2vwzp6q0xzilyxst0", (2, 1), 9, [("away", 71 * 60 + 48)], 33, 11),
        ("statsbomb:3753978", (3, 1), 6, [], 27, None),
        ("statsbomb:3753984", (0, 3), 6, [("home", 51 * 60 + 25), ("away", 77 * 60 + 49)], 26, None),
        ("statsbomb:3753997", (2, 0), 5, [("away", 16 * 60 + 18)], 31, None),
        ("statsbomb:3754135", (2, 0), 6, [("away", 72 * 60 + 41)], 19, None),
        ("understat:14717", (0, 0), 4, [], 19, None),
    ],
)
def test_the_providers_samples(read, match_id, score, substitutes, left, shots, stints):
    match = Corpus.of(read("samples")).where(pl.col("match_id") == match_id)
    assert match.matches.select("home_goals", "away_goals").row(0) == score
    assert match.appearances.filter(pl.col("first_stint") > 1).height == substitutes
    assert match.dismissals.select("side", (60 * pl.col("clock")).round()).rows() == left
    assert match.placed_shots.height == shots
    assert stints in (None, match.stints.height)


def test_stats_performs_two_spellings_agree(real_data, tmp_path):
    found = []
    for spelling in ("json", "xml"):
        (tmp_path / spelling).mkdir()
        for file in (real_data / "samples" / "statsperform").glob(f"*.{spelling}"):
            (tmp_path / spelling / file.name).symlink_to(file)
        frames = read_folder(tmp_path / spelling, tmp_path / f"home-{spelling}")[1]
        found.append({name: frame.drop("source_file", strict=False).rows() for name, frame in frames.items()})
    assert found[0] == found[1]
    assert len(found[0]["stints"]) == 11


def test_optas_shooters_are_kloppys(read, real_data):
    files = [next((real_data / "samples" / "opta").glob(f"{feed}-*")) for feed in ("f7", "f24")]
    theirs = [f"opta:{shot.player.player_id}" for shot in opta.load(*files, event_types=["shot"]).events]
    assert read("samples")["placed_shots"].filter(match_id="opta:1009316")["player_id"].to_list() == theirs


@pytest.mark.parametrize("name", ["wyscout", "three-leagues"])
def test_odds_are_linked_to_league_matches(read, name):
    matches = read(name)["matches"].filter(kind="league")
    assert link_odds(matches, read("odds")["odds_rows"])["match_id"].n_unique() >= 0.995 * matches.height


def test_wyscouts_keepers_are_linked_to_fifa(read):
    corpus = Corpus.of(read("wyscout")).where(pl.col("kind") == "league")
    links = link_keepers(corpus, read("fifa")["fifa_rows"], LINKS.from_rows(), NO_OVERRIDES)["fifa_links"]
    assert (links.join(regulars(corpus), on="player_id")["status"] == "linked").mean() >= 0.95


def test_a_season_in_two_feeds_is_one_season(read):
    frames, is_it = (
        together(read("wyscout"), read("three-leagues")),
        (pl.col("league") == "England Premier League") & (pl.col("season") == "2017-18"),
    )
    linked = link(frames, Settings().feed_preference, NO_OVERRIDES)
    same = same_as(linked["links"], "player")
    assert linked_corpus(frames.get, linked).where(is_it).matches.height == 380
    assert regulars(Corpus.of(frames).where(is_it))["player_id"].is_in([*same, *same.values()]).mean() >= 0.98
