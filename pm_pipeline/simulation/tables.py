"""A simulation as plain tables, with every name marked as made up."""

import datetime as dt
from pathlib import Path

import numpy as np
import polars as pl

from pm_pipeline.errors import PlusMinusError
from pm_pipeline.files import replacing
from pm_pipeline.simulation.leagues import Plan, Squads
from pm_pipeline.simulation.play import Changes, pick_teams, take_shots
from pm_pipeline.table import Frames

FIRST_DAY = dt.date(2016, 8, 6)
SIDE = pl.col("side").replace_strict({0: "home", 1: "away"}, return_dtype=pl.String)


def simulate(plan: Plan, seed: int) -> Frames:
    """`matches`, `lineups`, `events`, `shots` and `players`, and `truth`: each player's real rating."""
    rng = np.random.default_rng(seed)
    squads, seasons, played = Squads(plan, rng), list[Frames](), 0
    while played < plan.matches:
        if seasons:
            squads.summer(len(seasons))
        days, clubs, is_cup = (each[: plan.matches - played] for each in squads.fixtures())
        teams = pick_teams(squads, clubs, rng)
        shots = pl.DataFrame(take_shots(squads, clubs, teams, rng))
        fixtures = _matches(plan, len(seasons), days, clubs, is_cup, shots)
        season = {"matches": fixtures, "shots": shots, **_lineups_and_events(teams, shots, squads)}
        seasons.append({name: _with_ids(frame, played) for name, frame in season.items()})
        played += len(days)
    tables = {name: pl.concat(season[name] for season in seasons) for name in seasons[0]}
    people = _people(squads, tables["lineups"])
    return tables | {
        "lineups": tables["lineups"].with_columns(player_name="Simulated Player " + pl.col("player_id")),
        "players": people.select("player_id", "birth_date", "position"),
        "truth": people.select("player_id", "rating", "offence", "defence"),
    }


def write_simulation(tables: Frames, folder: Path) -> None:
    """Replaces an earlier simulation, and nothing else."""
    is_ours = (folder / "truth.csv").exists()
    if not is_ours and any((folder / f"{name}.csv").exists() for name in tables):
        raise PlusMinusError(f"{folder} holds tables that are not a simulation's: choose an empty folder.")
    for name in sorted(tables, key=lambda name: name != "truth"):
        with replacing(folder / f"{name}.csv") as draft:
            tables[name].write_csv(draft)


def _matches(
    plan: Plan, season: int, days: np.ndarray, clubs: np.ndarray, is_cup: np.ndarray, shots: pl.DataFrame
) -> pl.DataFrame:
    goals = np.zeros(clubs.shape, dtype=int)
    np.add.at(goals, (shots["match"].to_numpy(), shots["side"].to_numpy()), shots["goal"].to_numpy())
    year = FIRST_DAY.year + season
    names = [[f"Simulated Club {c // plan.clubs + 1}-{c % plan.clubs + 1:02d}" for c in side] for side in clubs.T]
    leagues = [f"Simulated League {club // plan.clubs + 1}" for club in clubs[:, 0]]
    return pl.DataFrame(
        {
            "match": np.arange(len(days)),
            "league": np.where(is_cup, "Simulated Cup", leagues),
            "season": f"{year}-{(year + 1) % 100:02d}",
            "date": np.datetime64(FIRST_DAY) + 364 * season + days,
            "home_team": names[0],
            "away_team": names[1],
            "home_goals": goals[:, 0],
            "away_goals": goals[:, 1],
            "kind": np.where(is_cup, "cup", "league"),
            "simulated": True,
        }
    )


def _lineups_and_events(teams: Changes, shots: pl.DataFrame, squads: Squads) -> Frames:
    match, side, _ = np.meshgrid(*map(np.arange, teams.starters.shape), indexing="ij")
    columns: dict[str, np.ndarray] = {
        "match": match,
        "side": side,
        "player": teams.starters,
        "player_in": teams.entrants,
        "minute": teams.minutes,
    }
    places = pl.DataFrame({name: values.ravel() for name, values in columns.items()})
    is_replaced = pl.col("player_in") >= 0
    lineups = pl.concat(
        [
            places.select("match", "side", "player", starter=True),
            places.filter(is_replaced).select("match", "side", player="player_in", starter=False),
        ]
    )
    changes = places.filter(pl.col("minute") <= 90).with_columns(
        type=pl.when(is_replaced).then(pl.lit("substitution")).otherwise(pl.lit("red_card"))
    )
    goals = shots.filter("goal").select("match", "side", "player", "minute", type=pl.lit("goal"))
    return {
        "lineups": lineups.with_columns(position=squads.position[lineups["player"].to_numpy()]),
        "events": pl.concat([changes, goals], how="diagonal"),
    }


def _with_ids(frame: pl.DataFrame, matches_before: int) -> pl.DataFrame:
    ids = [("M" + (pl.col("match") + matches_before + 1).cast(pl.String).str.zfill(6)).alias("match_id")]
    ids += [_player_id(name).alias(f"{name}_id") for name in ("player", "player_in") if name in frame]
    others = [
        SIDE if name == "side" else name for name in frame.columns if name not in ("match", "player", "player_in")
    ]
    return frame.sort("match", maintain_order=True).select(*ids, *others)


def _player_id(column: str) -> pl.Expr:
    return pl.when(pl.col(column) >= 0).then("P" + (pl.col(column) + 1).cast(pl.String).str.zfill(5))


def _people(squads: Squads, lineups: pl.DataFrame) -> pl.DataFrame:
    """Ratings are measured against the average starter."""
    people = pl.DataFrame(
        {
            "player": np.arange(len(squads.total)),
            "birth_date": np.datetime64(FIRST_DAY) + (squads.birth_year * 365).astype(int),
            "position": squads.position,
            "offence": (squads.total + squads.style) / 2,
            "defence": (squads.total - squads.style) / 2,
        }
    ).join(
        lineups.group_by("player_id").agg(starts=pl.col("starter").sum()),
        left_on=_player_id("player"),
        right_on="player_id",
        coalesce=False,
        maintain_order="left",
    )
    centred = people.with_columns(
        (pl.col(name) - (pl.col(name) * pl.col("starts")).sum() / pl.col("starts").sum()).round(5)
        for name in ("offence", "defence")
    )
    return centred.with_columns(rating=(pl.col("offence") + pl.col("defence")).round(5))
