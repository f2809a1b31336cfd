"""The report's data: one file that every page needs, and small ones that a page loads when it is opened."""

import io
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import msgspec
import polars as pl
from unidecode import unidecode

from pm_pipeline.queries import lists, players, signings, squads, wording
from pm_pipeline.queries.warehouse import Warehouse
from pm_pipeline.ratings.schema import FEW_MINUTES
from pm_pipeline.table import Frames

PER_FILE = {"players": 100, "draws": 100, "clubs": 20, "matches": 200}
FEWEST_AT_ONCE, MOST_BATCHES = 30, 8  # of small files: each batch goes through the long tables
YEARLY_PLACES, LISTED_REJECTIONS = 20, 500
ACCENTED = [*range(0xC0, 0x250), *range(0x1E00, 0x1F00)]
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


def data_files(warehouse: Warehouse) -> list[Iterator[DataFile]]:
    """In batches, which may be made side by side.

    Tables go by column. A small file's rows carry `key`: the place of their player, club or match in its list.
    """
    members, draws = squads.members(warehouse), warehouse.table("rating_draws")
    names = warehouse.table("players").select("player_id", "search_name")
    rated = squads.with_present_club(lists.listed(warehouse), members).drop("low", "high")
    rated = rated.join(names, on="player_id", maintain_order="left")
    clubs, matches = _clubs(warehouse), warehouse.query("recent_matches", days=warehouse.fit["window_days"])
    return [
        *_small_files("players", rated["player_id"], partial(_about_players, warehouse)),
        *_small_files("matches", matches["match_id"], partial(_about_matches, warehouse)),
        _whole_files(warehouse, rated, clubs, matches),
        *_small_files("clubs", clubs["team_id"], partial(_about_clubs, warehouse, members)),
        *_small_files("draws", rated["player_id"], lambda _: {"draws": draws}),
    ]


def _whole_files(
    warehouse: Warehouse, rated: pl.DataFrame, clubs: pl.DataFrame, matches: pl.DataFrame
) -> Iterator[DataFile]:
    yield "core", _by_column(_core(warehouse) | {"players": rated, "clubs": clubs}) | {"fit": _about(warehouse, rated)}
    trust = {name: warehouse.table(name) for name in TRUST_TABLES}
    trust["rejected"] = warehouse.table("rejected_matches").drop("source_file").head(LISTED_REJECTIONS)
    yield "trust", _by_column(trust)
    yield "matches", _by_column({"matches": matches})
    yield "forecasts", _by_column({name: warehouse.table(name) for name in ("fixture_forecasts", "season_forecasts")})
    futures = (
        warehouse.table("projections").group_by("player_id").agg(pl.col("rating", "std_error", "p_playing").round(5))
    )
    yield (
        "futures",
        _by_column({"futures": rated.select("player_id").join(futures, on="player_id", maintain_order="left")}),
    )


def _core(warehouse: Warehouse) -> Frames:
    gaps = warehouse.table("league_gaps").filter("is_barely_connected")
    return {
        "models": warehouse.table("models"),
        "years": warehouse.query("players_of_the_year", places=YEARLY_PLACES),
        "leagues": warehouse.query("leagues", model="impact"),
        "seasons": warehouse.table("season_formats"),
        "barely_connected": gaps.group_by("league", maintain_order=True).agg(others="other_league"),
        "feeds": warehouse.table("feeds"),
        "troubled": warehouse.table("league_seasons").filter(pl.col("state") != "ok"),
    }


def _about(warehouse: Warehouse, rated: pl.DataFrame) -> dict[str, Any]:
    fit = warehouse.fit
    letters = {*map(chr, ACCENTED), *"".join(rated["name"]), *"".join(rated["team"].drop_nulls().unique())}
    return {name: value for name, value in fit.items() if name not in ("settings", "inputs")} | {
        "models": fit["models"] or [],
        "has_fixtures": warehouse.table("fixture_forecasts").height > 0,
        "per_file": PER_FILE,
        "few_minutes": FEW_MINUTES,
        "contract_years": signings.CONTRACT_YEARS,
        "plain_letters": {letter: unidecode(letter) for letter in sorted(letters) if not letter.isascii()},
        "role_names": wording.ROLE_NAMES,
        "parts": wording.parts(fit),
        "words": {each.__name__: each(fit) for each in (wording.window, wording.guess_basis, wording.value_caution)},
    }


def _clubs(warehouse: Warehouse) -> pl.DataFrame:
    levels = warehouse.table("club_levels")
    if not warehouse.fit["models"]:
        return levels
    is_present = pl.col("team_id").is_in(warehouse.query("league_clubs")["team_id"].implode())
    return signings.clubs_worth(warehouse, levels["team_id"].to_list()).with_columns(is_present=is_present)


def _about_players(warehouse: Warehouse, ids: list[str]) -> Frames:
    return {
        "ratings": warehouse.query("ratings_of", players=ids).select(
            "player_id", "model", "rating", "std_error", "^from_.*$"
        ),
        "history": players.histories(warehouse, ids).drop("league", "offence", "defence"),
        "on_off": players.on_off(warehouse, ids),
        "inseparable": warehouse.table("pairs").filter("is_inseparable").select("player_id", "partner_id", "overlap"),
    }


def _about_clubs(warehouse: Warehouse, members: pl.DataFrame, ids: list[str]) -> Frames:
    pairs = warehouse.query("pairs_of", players=[], clubs=ids)
    return {
        "roles": squads.by_role(warehouse, members),
        "members": squads.in_order_of_giving_way(members).select("team_id", "player_id", "p_start", "is_first_choice"),
        "pairs": pairs.select("team_id", "player_id", "partner_id", "minutes", "synergy", "low", "high"),
    }


def _about_matches(warehouse: Warehouse, ids: list[str]) -> Frames:
    return {part: warehouse.query(f"match_{part}", matches=ids) for part in ("chances", "events", "shots", "stints")}


def _small_files(kind: str, ids: pl.Series, about: Callable[[list[str]], Frames]) -> Iterator[Iterator[DataFile]]:
    size = PER_FILE[kind]

    def batch(keys: pl.DataFrame) -> Iterator[DataFile]:
        keys = keys.with_columns(file=pl.col("key") // size)
        files = keys.select("file").unique(maintain_order=True)
        tables = {
            name: _as_json(keys.join(frame, on=ids.name, maintain_order="left_right").drop(ids.name), files)
            for name, frame in about(keys[ids.name].to_list()).items()
        }
        for at, number in enumerate(files["file"]):
            yield f"{kind}-{number}", {name: each[at] for name, each in tables.items()}

    files_at_once = max(FEWEST_AT_ONCE, len(ids) // (size * MOST_BATCHES) + 1)
    return map(batch, ids.to_frame().with_row_index("key").iter_slices(size * files_at_once))


def _by_column(frames: Frames) -> dict[str, Any]:
    only = pl.DataFrame({"file": [0]})
    return {
        name: _as_json(only.join(frame, how="cross", maintain_order="right"), only)[0] for name, frame in frames.items()
    }


def _as_json(rows: pl.DataFrame, files: pl.DataFrame) -> list[msgspec.Raw]:
    """For each of the `files`, its rows by column."""
    lists = rows.with_columns(pl.selectors.float().as_expr().round(5)).group_by("file").agg(pl.all())
    lists = files.join(lists, on="file", how="left", maintain_order="left").drop("file").select(pl.all().fill_null([]))
    lists.write_ndjson(text := io.BytesIO())
    return list(map(msgspec.Raw, text.getvalue().splitlines()))
