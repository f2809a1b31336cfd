"""A corpus's tables as arrays, with every id turned into a number."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import numpy as np
import polars as pl

from pm_pipeline.feeds.positions import ROLES
from pm_pipeline.feeds.schema import POSITIONS, SIDES
from pm_pipeline.memo import Memo
from pm_pipeline.stints.corpus import Corpus

T = TypeVar("T")

PLACES = (*ROLES, *POSITIONS[1:], None)  # the role, or failing that the line
SUMMER_DAYS = 200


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
        numbers(stints["match_id"], corpus.matches["match_id"]),
        stints["minutes"].to_numpy() / 90,
        stints.select("home_goals", "away_goals").to_numpy().astype(float),
        stints["manpower"].to_numpy(),
    )


def appearance_arrays(corpus: Corpus, player_ids: pl.Series, starts: np.ndarray) -> Appearances:
    rows = corpus.appearances
    match = numbers(rows["match_id"], corpus.matches["match_id"])
    place = rows.select(pl.coalesce("role", "position")).to_series()
    goals = corpus.goals.with_columns(goal=(~pl.col("is_own_goal")).cast(pl.Float64))
    return Appearances(
        match,
        (rows["side"] == "away").cast(pl.Int64).to_numpy(),
        numbers(rows["player_id"], player_ids),
        starts[match] + rows["first_stint"].to_numpy() - 1,
        starts[match] + rows["last_stint"].to_numpy() - 1,
        rows["minutes"].to_numpy() / 90,
        place.replace_strict(PLACES, range(len(PLACES))).to_numpy(),
        _per_appearance(corpus, goals, "player_id", "goal"),
    )


def target_arrays(corpus: Corpus, shot_xg: pl.DataFrame, stint_targets: pl.DataFrame) -> Targets:
    stints = corpus.stints.join(stint_targets, on=["match_id", "stint"], how="left", maintain_order="left")
    shots = corpus.placed_shots.filter(pl.col("shot_type") != "penalty").join(shot_xg, on=["match_id", "shot"])
    own, assisted = (_per_appearance(corpus, shots, role, "xg") for role in ("player_id", "assist_player_id"))
    return Targets(stints.select("home_xg", "away_xg").to_numpy(), stints["xp_change"].to_numpy(), own, assisted)


def _per_appearance(corpus: Corpus, events: pl.DataFrame, role: str, what: str) -> np.ndarray:
    """The sum of `what` over the events of each appearance's own player, while they were on."""
    rows = corpus.appearances.select("match_id", "player_id", "first_stint", "last_stint").with_row_index()
    theirs = rows.join(events.select("match_id", "stint", what, player_id=role), on=["match_id", "player_id"])
    theirs = theirs.filter(pl.col("stint").is_between("first_stint", "last_stint")).sort("index", what)
    return np.bincount(theirs["index"].to_numpy(), theirs[what].to_numpy(), rows.height)
