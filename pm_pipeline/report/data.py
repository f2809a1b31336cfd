"""The report's data: one file that every page needs, and small ones that a page loads when it is opened."""

import json
from collections.abc import Iterator
from typing import Any

import polars as pl

from pm_pipeline.queries import players
from pm_pipeline.queries.warehouse import Warehouse
from pm_pipeline.table import Frames

PER_FILE = {"players": 200, "clubs": 20, "matches": 200}
YEARLY_PLACES, LISTED_REJECTIONS = 20, 500
TRUST_TABLES = (
    "backtest_scores",
    "forecast_calibration",
    "reliability",
    "player_tests",
    "tuning_grid",
    "xg_scores",
    "xg_calibration",
    "league_seasons",
    "notes",
)

DataFile = tuple[str, dict[str, Any]]


def data_files(warehouse: Warehouse) -> Iterator[DataFile]:
    """Tables go by column. A small file's rows carry `key`: the place of their player, club or match in its list."""
    fit, models = warehouse.fit, warehouse.fit["models"] or []
    rated = players.top(warehouse, min_minutes=0) if models else pl.DataFrame(schema={"player_id": pl.String})
    rated = rated.join(
        warehouse.table("players").select("player_id", "search_name"), on="player_id", maintain_order="left"
    )
    clubs = warehouse.table("clubs").select("team_id", "team", "league", "known_from")
    matches = warehouse.query("recent_matches", days=json.loads(fit["settings"])["window_days"])
    core = {
        "players": rated.drop("rank", "low", "high", strict=False),
        "clubs": clubs,
        "models": warehouse.table("models"),
        "years": warehouse.query("players_of_the_year", places=YEARLY_PLACES),
        "leagues": warehouse.query("leagues", model="impact"),
        "barely_connected": warehouse.table("league_gaps")
        .filter("is_barely_connected")
        .group_by("league", maintain_order=True)
        .agg(others="other_league"),
        "feeds": warehouse.table("feeds"),
        "troubled": warehouse.table("league_seasons").filter(pl.col("state") != "ok"),
    }
    about = {
        name: fit[name]
        for name in ("rating_date", "is_simulated", "has_ages", "groups", "usual_minutes", "published_at", "release")
    }
    yield "core", _by_column(core) | {"fit": about | {"models": models, "per_file": PER_FILE}}
    trust = {name: warehouse.table(name) for name in TRUST_TABLES}
    trust["rejected"] = warehouse.table("rejected_matches").drop("source_file").head(LISTED_REJECTIONS)
    yield "trust", _by_column(trust)
    yield "matches", _by_column({"matches": matches})
    player_ids, club_ids, match_ids = rated["player_id"], clubs["team_id"], matches["match_id"]
    pairs = warehouse.query("pairs_of", players=[], clubs=club_ids.to_list())
    yield from _small_files("players", player_ids, _about_players(warehouse, player_ids.to_list()))
    yield from _small_files(
        "clubs",
        club_ids,
        {"pairs": pairs.select("team_id", "player_id", "partner_id", "minutes", "synergy", "low", "high")},
    )
    parts = ("chances", "events", "shots", "stints")
    yield from _small_files(
        "matches", match_ids, {part: warehouse.query(f"match_{part}", matches=match_ids.to_list()) for part in parts}
    )


def _about_players(warehouse: Warehouse, ids: list[str]) -> Frames:
    ratings = warehouse.query("ratings_of", players=None)
    return {
        "ratings": ratings.select("player_id", "model", "rating", "std_error", "^from_.*$"),
        "history": players.histories(warehouse, ids).drop("league"),
        "on_off": warehouse.query("on_off_of", players=ids),
        "inseparable": warehouse.table("pairs").filter("is_inseparable").select("player_id", "partner_id", "overlap"),
        "draws": warehouse.table("rating_draws"),
    }


def _small_files(kind: str, ids: pl.Series, frames: Frames) -> Iterator[DataFile]:
    keys = ids.to_frame().with_row_index("key")
    split = {
        name: frame.join(keys, on=ids.name, maintain_order="left")
        .drop(ids.name)
        .with_columns(file=pl.col("key") // PER_FILE[kind])
        .partition_by("file", as_dict=True, include_key=False)
        for name, frame in frames.items()
    }
    for number in range(-(-len(ids) // PER_FILE[kind])):
        yield (
            f"{kind}-{number}",
            _by_column({name: parts.get((number,), keys.clear()) for name, parts in split.items()}),
        )


def _by_column(frames: Frames) -> dict[str, Any]:
    rounded = pl.selectors.float().as_expr().round(5)
    return {name: frame.with_columns(rounded).to_dict(as_series=False) for name, frame in frames.items()}
