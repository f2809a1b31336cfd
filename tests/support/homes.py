"""Running the pipeline on tables or files."""

import datetime as dt
import subprocess
import sys
from types import SimpleNamespace

import polars as pl
from polars.testing import assert_frame_equal

from pm_pipeline.api import Ratings
from pm_pipeline.feeds.discovery.scan import scan
from pm_pipeline.feeds.providers.tables.assembly import feed_from_sheets
from pm_pipeline.feeds.repeats import merge_deliveries
from pm_pipeline.feeds.tabular.sheet import sheet_from_frame
from pm_pipeline.graph.home_run import HomeRun
from pm_pipeline.home import Home
from pm_pipeline.inplay.hazards import fit_hazards
from pm_pipeline.inplay.targets import stint_targets
from pm_pipeline.linking.link import link, linked_corpus
from pm_pipeline.linking.overrides import NO_OVERRIDES
from pm_pipeline.linking.schema import KEEPER_RATINGS
from pm_pipeline.ratings.design.timeline import Timeline
from pm_pipeline.ratings.sample import Sample
from pm_pipeline.settings import Settings, XgSettings
from pm_pipeline.simulation.leagues import Plan
from pm_pipeline.simulation.tables import simulate
from pm_pipeline.steps.report import report
from pm_pipeline.stints.build import build_stints
from pm_pipeline.stints.corpus import Corpus
from pm_pipeline.stints.schema import STINT_TABLES
from pm_pipeline.xg.features import shot_facts
from pm_pipeline.xg.model import fit_xg
from tests.support.opinions import valuations_of

PLUSMINUS = [sys.executable, "-m", "dagster_project.cli"]
AWKWARD_NAMES = ("<script>alert(1)</script>", "=1+1", "Simulated O'Brien", "Simulated Kanté", "[bold]\x1b[31mSimulated")
AWKWARD_NAMES += ("Simulated Łukasz", "Simulated Kova&#269;", "Sim", "Sim Junior")
NAMESAKES = ("tables:Simulated Club 1-10", "tables:Simulated Club 2-10")
AWKWARD_CLUB = "<img src=x onerror=alert(1)> Simulated"


def awkward_tables():
    tables = simulate(Plan(600, leagues=3, clubs=10), seed=2)
    regulars = tables["lineups"].group_by("player_id").len().sort("len", "player_id", descending=True)["player_id"]
    name = pl.col("player_id").replace_strict(
        dict(zip(regulars, AWKWARD_NAMES, strict=False)), default=pl.col("player_name")
    )
    clubs = pl.col("home_team", "away_team")
    renamed = clubs.replace({"Simulated Club 3-10": AWKWARD_CLUB, "Simulated Club 2-10": "Simulated Club 1-10"})
    is_even = pl.col("player_id").str.tail(1).cast(int) % 2 == 0
    role = pl.when(is_even).then(pl.col("position").replace({"DF": "CB", "MF": "CM", "FW": "CF"}))
    role = role.otherwise(pl.col("position").replace({"DF": "LB", "MF": "AM", "FW": "RW"}))
    contract_end = pl.when(is_even).then(dt.date(2019, 6, 30)).otherwise(dt.date(2021, 6, 30))
    return tables | {
        "lineups": tables["lineups"].with_columns(role, player_name=name),
        "matches": tables["matches"].with_columns(renamed, clubs.name.suffix("_id")),
        "players": tables["players"].with_columns(role, contract_end=contract_end),
        "events": tables["events"].with_columns(pl.col("minute").cast(pl.String).replace("90", "90+3")),
        "shots": tables["shots"].with_columns(pl.col("minute").cast(pl.String).replace("90", "90+3")),
        "valuations": valuations_of(tables),
    }


def feed_of(tables):
    sheets = {name: [sheet_from_frame(name, frame)] for name, frame in tables.items() if name != "truth"}
    return feed_from_sheets(sheets, "test").with_id_prefix("tables")


def stints_of(tables):
    return build_stints(feed_of(tables))


def prepared(tables):
    corpus = Corpus.of(stints_of(tables))
    facts, hazards, timeline = shot_facts(corpus, KEEPER_RATINGS.from_rows()), fit_hazards(corpus), Timeline.of(corpus)
    shot_xg = facts.select("match_id", "shot", fit_xg(facts, XgSettings()).score(facts))
    by_stint = stint_targets(corpus, shot_xg, hazards)
    return SimpleNamespace(
        tables=tables,
        corpus=corpus,
        facts=facts,
        hazards=hazards,
        shot_xg=shot_xg,
        stint_targets=by_stint,
        timeline=timeline,
        sample=Sample(timeline, timeline.targets(shot_xg, by_stint), timeline.before(corpus.day_after, 730)),
        truth=tables["truth"].select(player_id="tables:" + pl.col("player_id"), truth="rating"),
    )


def write_tables(tables, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for name, frame in tables.items():
        frame.write_csv(folder / f"{name}.csv")


def only(tables, condition):
    """The tables of the matches that meet a condition."""
    matches = tables["matches"].filter(condition)
    return {
        name: frame.join(matches, on="match_id", how="semi") if "match_id" in frame else frame
        for name, frame in tables.items()
    }


def by_season(tables):
    return {season: only(tables, pl.col("season") == season) for season in tables["matches"]["season"].unique().sort()}


def with_tables(folder, tables):
    home = Home.locate(folder).create()
    write_tables(tables, home.landing / "data")
    return home


def read_folder(source, scratch):
    """The catalogue and the stint tables of every league-season in a folder."""
    home = Home.locate(scratch).create()
    home.remember("sources", [str(source)])
    catalogue = scan(home)
    parts = [build_stints(merge_deliveries(catalogue.read_parts(home, key))) for key in catalogue.partitions]
    return catalogue, {table.name: table.concat(part[table.name] for part in parts) for table in STINT_TABLES}


def refresh(home, **overrides):
    """Everything that `plusminus run` computes, without Dagster."""
    scan(home)
    run = HomeRun(home, overrides)
    run.bring_up_to_date(report)
    return run


def table_of(home, name):
    with Ratings(home.root) as ratings:
        return ratings.table(name)


def plusminus(*arguments, **options):
    return subprocess.run([*PLUSMINUS, *map(str, arguments)], capture_output=True, text=True, **options)


def checked(frames, overrides=NO_OVERRIDES):
    """The stint tables as they stand after the checks over all league-seasons."""
    linked = link(frames, Settings().feed_preference, overrides)
    return frames | linked | linked_corpus(frames.get, linked).frames()


def contents(home):
    """Every table of the warehouse, but for the time at which it was published."""
    with Ratings(home.root) as ratings:
        return {name: ratings.table(name).drop("published_at", strict=False) for name in ratings.tables()["name"]}


def assert_same_contents(found, expected):
    assert found.keys() == expected.keys()
    for name, frame in expected.items():
        assert_frame_equal(found[name], frame, rel_tol=0, abs_tol=1e-9)
