"""Facts of real matches in the sources of recent seasons."""

import polars as pl
import pytest

from pm_pipeline.feeds.discovery.scan import scan
from pm_pipeline.graph.home_run import HomeRun
from pm_pipeline.home import Home
from pm_pipeline.steps.matches import corpus, linked
from pm_pipeline.steps.outside import valuations
from pm_pipeline.steps.xg import all_shot_xg, shot_xg
from tests.support.formats import write_files
from tests.support.homes import read_folder

pytestmark = pytest.mark.slow

# The score, substitutions, dismissals from the pitch and shots of each side.
SAMPLES = {
    "espn:760440": (6, 0, 5, 5, 0, 2, 32, 2),
    "espn:737025": (1, 2, 5, 2, 1, 0, 16, 7),
    "espn:737162": (1, 4, 5, 5, 1, 0, 6, 15),
    "api-football:1208397": (2, 0, 5, 5, 0, 1, 0, 0),
    "api-football:1145526": (0, 3, 5, 5, 0, 0, 0, 0),
    "api-football:1145511": (3, 0, 5, 4, 0, 0, 0, 0),
    "api-football:1208140": (0, 4, 3, 4, 0, 0, 0, 0),
    "api-football:1149519": (2, 1, 6, 6, 0, 0, 0, 0),
    "api-football:1149523": (1, 0, 3, 5, 0, 0, 0, 0),
    "understat:14717": (0, 0, 2, 2, 0, 0, 8, 11),
    "wyscout:5154199": (3, 0, 4, 5, 0, 0, 18, 14),
}


def run_on(real_data, folder, *names, **choice):
    home = Home.locate(folder).create()
    home.remember("sources", [str(real_data / name) for name in names])
    home.remember("transfermarkt", choice)
    assert scan(home).problems == []
    (run := HomeRun(home)).bring_up_to_date(valuations)
    return run


def share_with_values(run):
    regulars = (
        run.view(corpus).appearances.group_by("player_id").agg(pl.col("minutes").sum()).filter(pl.col("minutes") >= 900)
    )
    valued = run.read(valuations, run.results_of(valuations), valuations.tables)["valuations"]
    return regulars["player_id"].is_in(valued["player_id"].implode()).mean()


def test_every_sample_gives_its_known_answer(real_data, tmp_path):
    catalogue, frames = read_folder(real_data / "samples-current", tmp_path)
    counted = (frames["appearances"].filter(pl.col("first_stint") > 1), frames["dismissals"], frames["placed_shots"])
    found = {
        match_id: (
            *score,
            *(rows.filter(match_id=match_id, side=side).height for rows in counted for side in ("home", "away")),
        )
        for match_id, *score in frames["matches"]["match_id", "home_goals", "away_goals"].rows()
    }
    assert (found, catalogue.errors) == (SAMPLES, [])
    assert dict(frames["rejected_matches"]["match_id", "reason"].rows()) == {
        "espn:401844721": "ESPN gives no line-ups for it",
        "espn:754991": "its goals add up to 3-2, but the score is 3-3",
    }
    assert "espn:760495" in frames["waiting_matches"]["match_id"]


def test_espns_serie_a_loads_whole_and_its_players_find_their_values(real_data, tmp_path):
    run = run_on(real_data, tmp_path, "espn", "transfermarkt/rebuilt", competitions=[])
    run.bring_up_to_date(shot_xg)
    found = run.view(corpus)
    assert (found.matches.height, found.goals.height, found.placed_shots["match_id"].n_unique()) == (380, 922, 380)
    assert run.view(all_shot_xg)["xg"].sum() == pytest.approx(found.placed_shots["is_goal"].sum(), rel=0.1)
    assert share_with_values(run) > 0.9


def test_wyscouts_players_find_their_values(real_data, tmp_path):
    assert share_with_values(run_on(real_data, tmp_path, "wyscout", "transfermarkt/rebuilt", competitions=[])) >= 0.95


def test_transfermarkt_agrees_with_six_leagues_and_each_match_counts_once(real_data, tmp_path):
    def on_pitch_margins(found):
        margin = (pl.col("home_goals") - pl.col("away_goals")) * pl.when(side="home").then(1).otherwise(-1)
        on = found.appearances.join(found.stints, on="match_id").filter(
            pl.col("stint").is_between("first_stint", "last_stint")
        )
        return on.group_by(pl.col("player_id").str.split(":").list.last()).agg(margin=margin.sum())

    alone = run_on(real_data, tmp_path / "alone", "transfermarkt/rebuilt")
    both = run_on(real_data, tmp_path / "both", "six-leagues", "transfermarkt/rebuilt")
    theirs, ours = alone.view(corpus), both.view(corpus)
    assert (theirs.matches.height, ours.matches.height) == (6268, 14_733)
    assert (
        min(
            theirs.people["birth_date"].is_not_null().mean(),
            theirs.appearances["role"].is_not_null().mean(),
            share_with_values(alone),
        )
        > 0.99
    )
    same_seasons = ours.where(pl.col("season") >= "2019-20")
    margins = on_pitch_margins(theirs).join(on_pitch_margins(same_seasons), on="player_id")
    assert (margins["margin"] == margins["margin_right"]).mean() >= 0.9
    players = both.view(linked)["links"].filter(kind="player")  # both have Transfermarkt's numbers
    assert (players["id"].str.strip_prefix("transfermarkt:") == players["same_as"].str.strip_prefix("tables:")).all()


def test_the_first_rows_scores_lose_their_shoot_outs(real_data, tmp_path):
    """Its games with events have no line-ups, so each is given two made-up elevens around those who go off."""
    folder = real_data / "transfermarkt" / "first-rows"
    games, events = (pl.read_csv(folder / f"{name}.csv") for name in ("games", "game_events"))
    games, lineups = games.join(events, on="game_id", how="semi"), []
    for game_id, *clubs in games["game_id", "home_club_id", "away_club_id"].rows():
        for club_id in clubs:
            own = events.filter(game_id=game_id, club_id=club_id, type="Substitutions")
            starters = [*set(own["player_id"]) - set(own["player_in_id"]), *(f"{club_id}-{n}" for n in range(11))]
            lineups += [(game_id, club_id, str(each), "starting_lineup", "") for each in starters[:11]]
    named = pl.DataFrame(lineups, ["game_id", "club_id", "player_id", "type", "position"], orient="row")
    tables = {"games.csv": games, "game_events.csv": events, "game_lineups.csv": named}
    frames = read_folder(
        write_files({name: each.write_csv() for name, each in tables.items()}, tmp_path / "in"), tmp_path / "home"
    )[1]
    scores = frames["matches"].rows_by_key(["home_team", "away_team"], named=True, unique=True)
    level = {("Uruguay", "Ghana"): 1, ("Paraguay", "Japan"): 0, ("England", "Italy"): 0, ("Portugal", "Spain"): 0}
    assert {clubs: {scores[clubs]["home_goals"], scores[clubs]["away_goals"]} for clubs in level} == {
        clubs: {goals} for clubs, goals in level.items()
    }
    assert scores["Netherlands", "Spain"]["season"] == "2010"
    assert frames["rejected_matches"]["match_id"].to_list() == ["transfermarkt:2221768"]  # where the rows are cut off
