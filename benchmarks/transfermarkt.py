"""A simulation in Transfermarkt's layout, at the size of the published data set."""

import numpy as np
import polars as pl

from pm_pipeline.simulation.leagues import Plan
from pm_pipeline.simulation.tables import simulate

MATCHES, LEAGUES, SEASONS, CUPS = 89_000, 16, 13, 30
OTHER_LEAGUES = 74  # whose clubs are seen only in cups, as thousands of the real ones are
BENCH, YELLOW_CARDS = 7, 5
POSITIONS = {"GK": "Goalkeeper", "DF": "Centre-Back", "MF": "Central Midfield", "FW": "Centre-Forward"}


def at_real_size():
    leagues = LEAGUES + OTHER_LEAGUES
    tables = simulate(
        Plan(SEASONS * (306 * leagues + 5 * (18 * leagues // 4)), leagues, clubs=18, cup_rounds=5, league_gap=0.3),
        seed=0,
    )
    matches, number = tables["matches"], pl.col("home_team").str.extract(r"(\d+)-").cast(int)
    in_leagues = matches.filter(number <= LEAGUES, kind="league")
    in_cups = matches.filter(kind="cup").sample(MATCHES - in_leagues.height, seed=0)
    in_cups = in_cups.with_columns(league=pl.format("Simulated Cup {}", number % CUPS + 1))
    return tables | {"matches": pl.concat([in_leagues, in_cups]).sort("match_id")}


def as_published(tables):
    """Transfermarkt's tables by name, from plain ones. Every name says that it is simulated."""
    matches = tables["matches"].with_columns(
        game_id="match_id",
        competition_id=pl.col("league").str.replace_all("[a-z ]", ""),
        competition_type=pl.format("domestic_{}", "kind"),
        season=pl.col("season").str.head(4),
        **{f"{side}_club_id": pl.col(f"{side}_team").str.replace_all(r"\D", "") for side in ("home", "away")},
    )
    clubs = pl.concat(
        matches.select("match_id", "game_id", "date", "season", side=pl.lit(side), club_id=f"{side}_club_id")
        for side in ("home", "away")
    )
    played = tables["lineups"].join(clubs, on=["match_id", "side"])
    players = tables["players"].join(played, on="player_id", how="semi")
    competitions = matches.unique("competition_id").select(
        "competition_id",
        name=pl.col("league").str.to_lowercase().str.replace_all(" ", "-"),
        sub_type=pl.when(kind="league").then(pl.lit("first_tier")).otherwise("competition_type"),
        type="competition_type",
        country_name=pl.when(kind="league").then(pl.format("Simulated Land {}", "competition_id")),
    )
    games = matches.select(
        *("game_id", "competition_id", "season", "date", "home_club_id", "away_club_id", "competition_type"),
        round=pl.when(kind="league").then(pl.lit("1. Matchday")).otherwise(pl.lit("First Round")),
        **{f"{side}_club_goals": f"{side}_goals" for side in ("home", "away")},
        **{f"{side}_club_name": f"{side}_team" for side in ("home", "away")},
    )
    return {
        "competitions": competitions.sort("competition_id"),
        "games": games,
        "game_lineups": _lineups(played, clubs),
        "game_events": _events(tables["events"].join(clubs, on=["match_id", "side"]), played),
        "players": players.select(
            "player_id",
            name="Simulated Player " + pl.col("player_id"),
            date_of_birth=pl.format("{} 00:00:00", "birth_date"),
            sub_position=pl.col("position").replace(POSITIONS),
        ),
        "player_valuations": _valuations(played, tables["truth"]),
    }


def write(tables, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for name, frame in as_published(tables).items():
        frame.write_csv(folder / f"{name}.csv.gz", compression="gzip", compression_level=1)


def _row_id(name):
    return pl.int_range(pl.len()).hash().cast(pl.String).str.zfill(32).alias(name)


def _lineups(played, clubs):
    squads = played.select("club_id", "season", "player_id", "player_name", "position").unique().sort(pl.all())
    unused = clubs.join(squads, on=["club_id", "season"]).join(played, on=["match_id", "player_id"], how="anti")
    named = pl.concat([played, unused.with_columns(starter=False)], how="diagonal")
    named = named.filter(pl.int_range(pl.len()).over("match_id", "side") < 11 + BENCH)
    return named.sort("game_id", "player_id").select(
        _row_id("game_lineups_id"),
        *("date", "game_id", "player_id", "club_id"),
        player_name=pl.col("player_name") + " Ž",  # real names are not ASCII either
        type=pl.when("starter").then(pl.lit("starting_lineup")).otherwise(pl.lit("substitutes")),
        position=pl.col("position").replace(POSITIONS),
        number=pl.lit(10),
        team_captain=pl.lit(0),
    )


def _events(events, played):
    booked = played.filter("starter").sample(fraction=YELLOW_CARDS / 22, seed=0)
    events = pl.concat(
        [events, booked.with_columns(type=pl.lit("yellow"), minute=pl.lit(30, pl.Int64))], how="diagonal_relaxed"
    )
    descriptions = {
        "goal": ", Right-footed shot, 1. Goal of the Season Assist: , Pass, 1. Assist of the Season",
        "substitution": ", Tactical",
        "red_card": "Red card  , Serious foul",
        "yellow": "1. Yellow card  , Foul",
    }
    return events.sort("game_id", "player_id").select(
        _row_id("game_event_id"),
        *("date", "game_id", "minute", "club_id", "player_id", "player_in_id"),
        type=pl.col("type").replace_strict({"goal": "Goals", "substitution": "Substitutions"}, default="Cards"),
        description=pl.col("type").replace(descriptions),
    )


def _valuations(played, truth):
    """Twice a season, from the true rating and some noise."""
    seasons = played.select("player_id", year=pl.col("season").cast(int)).unique().join(truth, on="player_id")
    dated = pl.concat(seasons.with_columns(date=pl.date("year", month, 1)) for month in (7, 12)).sort(
        "player_id", "date"
    )
    noise = np.random.default_rng(0).normal(0, 0.7, dated.height)
    return dated.select("player_id", "date", market_value_in_eur=(2e6 * (10 * pl.col("rating") + noise).exp()).round())
