"""A corpus's tables as arrays, with every id turned into a number."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import numpy as np
import polars as pl

from pm_pipeline.compiled import compiled
from pm_pipeline.feeds.positions import ROLES
from pm_pipeline.feeds.schema import POSITIONS, SIDES
from pm_pipeline.memo import Memo
from pm_pipeline.spans import SUMMER_DAYS
from pm_pipeline.stints.corpus import Corpus

T = TypeVar("T")

PLACES = (*ROLES, *POSITIONS[1:], None)  # the role, or failing that the line


class Matches(NamedTuple):
    day: np.ndarray
    competition: np.ndarray
    season: np.ndarray  # a number for each competition and season
    is_league: np.ndarray
    is_international: np.ndarray
    has_home: np.ndarray  # 0 on neutral ground
    clubs: np.ndarray  # by match and side
    is_promoted: np.ndarray  # by match and side: new to a league that we already knew
    goals: np.ndarray  # by match and side


class Stints(NamedTuple):
    match: np.ndarray
    nineties: np.ndarray
    goals: np.ndarray  # by stint and side
    manpower: np.ndarray


class Appearances(NamedTuple):
    match: np.ndarray
    side: np.ndarray  # 0 at home, 1 away
    player: np.ndarray
    first: np.ndarray
    last: np.ndarray
    nineties: np.ndarray
    place: np.ndarray  # in PLACES
    goals: np.ndarray


@dataclass(frozen=True, eq=False)
class Targets:
    """What depends on the xG and in-play models. xG is NaN in a match without shots."""

    xg: np.ndarray  # by stint and side
    xp: np.ndarray
    own_xg: np.ndarray  # by appearance
    assisted_xg: np.ndarray
    _memo: Memo = field(default_factory=Memo, init=False)

    def derived(self, build: Callable[[Any, "Targets"], T], timeline: Any) -> T:
        return self._memo.get(build, lambda: build(timeline, self))


def numbers(values: pl.Series, names: pl.Series) -> np.ndarray:
    return values.cast(pl.Enum(names)).to_physical().to_numpy().astype(np.int64)


def match_arrays(corpus: Corpus, club_ids: pl.Series, competitions: pl.Series) -> Matches:
    matches = corpus.matches.with_row_index()
    return Matches(
        matches["date"].cast(pl.Int64).to_numpy(),
        numbers(matches["league"], competitions),
        matches.select(pl.col("index").first().over("league", "season").cast(pl.Int64)).to_series().to_numpy(),
        (matches["kind"] == "league").to_numpy(),
        (matches["kind"] == "international").to_numpy(),
        (~matches["is_neutral"]).cast(pl.Float64).to_numpy(),
        np.column_stack([numbers(matches[f"{side}_team_id"], club_ids) for side in SIDES]),
        _is_promoted(corpus).reshape(2, -1).T,
        matches.select("home_goals", "away_goals").to_numpy(),
    )


def _is_promoted(corpus: Corpus) -> np.ndarray:
    """In a season whose league we knew the year before, a club that comes from no league that we follow."""
    sides, summer = corpus.sides().with_row_index(), pl.duration(days=SUMMER_DAYS)
    is_back = pl.col("date") - pl.col("date").shift().over("team_id") < summer
    is_later_season = pl.col("date").min().over("league", "season") - pl.col("date").min().over("league") > summer
    follows_the_last = pl.col("pause").first().over("league", "season") < summer
    in_leagues = (
        sides.filter(pl.col("kind") == "league")
        .sort("date", "index")
        .with_columns(is_new=~is_back.fill_null(False), pause=pl.col("date").diff().over("league"))
    )
    promoted = in_leagues.filter(
        pl.col("is_new").first().over("team_id", "league", "season") & is_later_season & follows_the_last
    )
    return sides["index"].is_in(promoted["index"].implode()).to_numpy()


def stint_arrays(corpus: Corpus) -> Stints:
    stints = corpus.stints
    return Stints(
        corpus.match_of("stints"),
        stints["minutes"].to_numpy() / 90,
        stints.select("home_goals", "away_goals").to_numpy().astype(float),
        stints["manpower"].to_numpy(),
    )


def appearance_arrays(corpus: Corpus, player_ids: pl.Series) -> Appearances:
    rows, starts = corpus.appearances, corpus.starts["stints"]
    match, player = corpus.match_of("appearances"), numbers(rows["player_id"], player_ids)
    place = rows.select(pl.coalesce("role", "position")).to_series()
    on = Appearances(
        match,
        (rows["side"] == "away").cast(pl.Int64).to_numpy(),
        player,
        starts[match] + rows["first_stint"].to_numpy() - 1,
        starts[match] + rows["last_stint"].to_numpy() - 1,
        rows["minutes"].to_numpy() / 90,
        place.replace_strict(PLACES, range(len(PLACES))).to_numpy(),
        np.empty(0),
    )
    scorers = _appearance_of(corpus, "goals", "player_id", on, player_ids)
    return on._replace(goals=_per_appearance(corpus, scorers, 1.0 - corpus.goals["is_own_goal"].to_numpy()))


class Shots(NamedTuple):
    """By shot: the appearance of the player who took it, and of the one who set it up. It is -1 for a penalty."""

    taken_by: np.ndarray
    set_up_by: np.ndarray

    @classmethod
    def of(cls, corpus: Corpus, on: Appearances, player_ids: pl.Series) -> "Shots":
        is_penalty = (corpus.placed_shots["shot_type"] == "penalty").to_numpy()
        theirs = (
            _appearance_of(corpus, "placed_shots", role, on, player_ids) for role in ("player_id", "assist_player_id")
        )
        return cls(*(np.where(is_penalty, -1, each) for each in theirs))


def target_arrays(corpus: Corpus, shots: Shots, shot_xg: pl.DataFrame, stint_targets: pl.DataFrame) -> Targets:
    by_stint = corpus.in_line("stints", stint_targets, "stint", "home_xg", "away_xg", "xp_change")
    xg = np.nan_to_num(corpus.in_line("placed_shots", shot_xg, "shot", "xg")[:, 0])
    own, assisted = (_per_appearance(corpus, each, xg) for each in (shots.taken_by, shots.set_up_by))
    return Targets(by_stint[:, :2].copy(), by_stint[:, 2].copy(), own, assisted)


def _appearance_of(corpus: Corpus, table: str, role: str, on: Appearances, player_ids: pl.Series) -> np.ndarray:
    """By event of that table: the appearance of the player in that `role`, or -1 if they were not on the pitch."""
    events, match = getattr(corpus, table), corpus.match_of(table)
    player = events[role].cast(pl.Enum(player_ids), strict=False).to_physical().cast(pl.Int64).fill_null(-1)
    stint = corpus.starts["stints"][match] + events["stint"].to_numpy() - 1
    return _on_the_pitch(on, corpus.starts["appearances"], match, stint, np.array(player))


@compiled
def _on_the_pitch(
    on: Appearances, starts: np.ndarray, match: np.ndarray, stint: np.ndarray, player: np.ndarray
) -> np.ndarray:
    found = np.full(len(match), -1)
    for event in range(len(match)):
        for row in range(starts[match[event]], starts[match[event] + 1]):
            if on.player[row] == player[event] and on.first[row] <= stint[event] <= on.last[row]:
                found[event] = row
    return found


def _per_appearance(corpus: Corpus, appearances: np.ndarray, amounts: np.ndarray) -> np.ndarray:
    return np.bincount(appearances + 1, amounts, corpus.appearances.height + 1)[1:].astype(float)
