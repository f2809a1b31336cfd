"""A corpus as arrays in order of date, so that the matches before any day are a slice."""

import datetime as dt
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from pm_pipeline.feeds.schema import POSITIONS, SIDES
from pm_pipeline.ratings.adaptation import adapted_leagues
from pm_pipeline.ratings.design import Design
from pm_pipeline.stints.corpus import Corpus

EPOCH = dt.date(1970, 1, 1)
UNKNOWN_POSITION = len(POSITIONS)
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
    lead: np.ndarray
    clock: np.ndarray  # at its middle


class Appearances(NamedTuple):
    match: np.ndarray
    side: np.ndarray  # 0 at home, 1 away
    player: np.ndarray
    first: np.ndarray
    last: np.ndarray
    nineties: np.ndarray
    position: np.ndarray
    goals: np.ndarray


class Targets(NamedTuple):
    """What depends on the xG and in-play models. xG is NaN in a match without shots."""

    xg: np.ndarray  # by stint and side
    xp: np.ndarray
    own_xg: np.ndarray  # by appearance
    assisted_xg: np.ndarray


class Window(NamedTuple):
    matches: slice
    stints: slice
    day: int  # on which the rating is made

    @property
    def is_empty(self) -> bool:
        return self.matches.start == self.matches.stop


@dataclass(frozen=True)
class Panel:
    """Players, clubs and competitions are numbered by their place in the three lists of ids."""

    corpus: Corpus
    player_ids: pl.Series
    club_ids: pl.Series
    competitions: pl.Series
    birth_day: np.ndarray
    matches: Matches
    stints: Stints
    appearances: Appearances
    starts: np.ndarray
    team_size: int = 11

    @classmethod
    def of(cls, corpus: Corpus) -> "Panel":
        player_ids = corpus.appearances["player_id"].unique().sort()
        club_ids = corpus.sides()["team_id"].unique().sort()
        competitions = corpus.matches["league"].unique().sort()
        stints = _stints(corpus)
        starts = np.searchsorted(stints.match, np.arange(corpus.matches.height + 1))
        born = player_ids.to_frame().join(corpus.people, on="player_id", how="left", maintain_order="left")
        birth_day = born["birth_date"].cast(pl.Int32).cast(pl.Float64).to_numpy()
        matches, appearances = (_matches(corpus, club_ids, competitions), _appearances(corpus, player_ids, starts))
        return cls(corpus, player_ids, club_ids, competitions, birth_day, matches, stints, appearances, starts)

    def targets(self, shot_xg: pl.DataFrame, stint_targets: pl.DataFrame) -> Targets:
        stints = self.corpus.stints.join(stint_targets, on=["match_id", "stint"], how="left", maintain_order="left")
        shots = self.corpus.placed_shots.filter(pl.col("shot_type") != "penalty").join(shot_xg, on=["match_id", "shot"])
        own, assisted = (_per_appearance(self.corpus, shots, who, "xg") for who in ("player_id", "assist_player_id"))
        return Targets(stints.select("home_xg", "away_xg").to_numpy(), stints["xp_change"].to_numpy(), own, assisted)

    def between(self, first: dt.date, until: dt.date) -> Window:
        start, stop = np.searchsorted(self.matches.day, [(first - EPOCH).days, (until - EPOCH).days]).tolist()
        return Window(slice(start, stop), slice(self.starts[start], self.starts[stop]), (until - EPOCH).days)

    def appearances_in(self, window: Window) -> slice:
        return slice(*np.searchsorted(self.appearances.match, [window.matches.start, window.matches.stop]))

    def before(self, date: dt.date, days: int) -> Window:
        return self.between(date - dt.timedelta(days=days), date)

    def decay(self, window: Window, half_life_days: np.ndarray) -> np.ndarray:
        """Weights by match and half-life."""
        return 0.5 ** ((window.day - self.matches.day[window.matches])[:, None] / half_life_days)

    def players_design(self, away_sign: int) -> Design:
        on = self.appearances
        signs = np.where(on.side == 0, 1, away_sign)
        return Design.of_spells(self.starts, on.first, on.last, on.player, signs, len(self.player_ids))

    def competition_design(self, values: np.ndarray) -> Design:
        """Each stint's value, in the column of its competition."""
        stints, columns = np.arange(len(values)), self.matches.competition[self.stints.match]
        return Design.of_spells(self.starts, stints, stints, columns, values, len(self.competitions))

    def home_and_red_cards(self) -> list[np.ndarray]:
        """Each dismissal's term counts for the side that is short, so that red cards cancel."""
        men = self.stints.manpower
        return [self.matches.has_home[self.stints.match], *(-np.sign(men) * (np.abs(men) >= k) for k in (1, 2, 3))]

    @cached_property
    def paper_design(self) -> Design:
        """Players, then each league's adapted players, then home advantage and the three dismissals."""
        on, matches = self.appearances, self.matches
        rows, leagues = adapted_leagues(
            on.player, on.match, matches.day, matches.competition, matches.season, matches.is_league
        )
        adapted = Design.of_spells(
            self.starts, on.first[rows], on.last[rows], leagues, 1 - 2 * on.side[rows], len(self.competitions)
        )
        return self.players_design(-1).beside(adapted, Design.of_columns(self.starts, *self.home_and_red_cards()))

    @cached_property
    def margin_design(self) -> Design:
        """For the goal difference: players, each competition's home advantage and dismissals, and the paper's terms.

        Without the competitions' own dismissals, chance differences in them would pass for league strength.
        """
        fixed = self.home_and_red_cards()
        by_competition = (self.competition_design(values) for values in (fixed[0], -self.stints.manpower))
        return self.players_design(-1).beside(*by_competition, Design.of_columns(self.starts, *fixed))

    @cached_property
    def scoring_design(self) -> Design:
        """For both sides' goals together: players, competitions, a constant, the time and a side being short."""
        stints = self.stints
        fixed = Design.of_columns(
            self.starts, np.ones(len(stints.clock)), stints.clock / 90 - 0.5, stints.manpower != 0
        )
        return self.players_design(1).beside(self.competition_design(np.ones(len(stints.clock))), fixed)

    @cached_property
    def of_clubs(self) -> "Panel":
        """The same matches, with each club as the one player of its side."""
        match, side = np.divmod(np.arange(self.matches.clubs.size), 2)
        nineties = np.bincount(self.stints.match, self.stints.nineties)[match]
        first, last, nothing = self.starts[match], self.starts[match + 1] - 1, np.zeros(len(match), dtype=int)
        clubs = Appearances(match, side, self.matches.clubs.ravel(), first, last, nineties, nothing, nothing)
        return replace(self, player_ids=self.club_ids, appearances=clubs, team_size=1)


def _numbers(values: pl.Series, names: pl.Series) -> np.ndarray:
    return values.cast(pl.Enum(names)).to_physical().to_numpy().astype(np.int64)


def _matches(corpus: Corpus, club_ids: pl.Series, competitions: pl.Series) -> Matches:
    matches = corpus.matches.with_row_index()
    return Matches(
        matches["date"].cast(pl.Int64).to_numpy(),
        _numbers(matches["league"], competitions),
        matches.select(pl.col("index").first().over("league", "season").cast(pl.Int64)).to_series().to_numpy(),
        (matches["kind"] == "league").to_numpy(),
        (matches["kind"] == "international").to_numpy(),
        (~matches["is_neutral"]).cast(pl.Float64).to_numpy(),
        np.column_stack([_numbers(matches[f"{side}_team_id"], club_ids) for side in SIDES]),
        _is_promoted(corpus).reshape(2, -1).T,
        matches.select("home_goals", "away_goals").to_numpy(),
    )


def _is_promoted(corpus: Corpus) -> np.ndarray:
    """In a league's later season, a club that comes from no league that we follow."""
    sides, summer = corpus.sides().with_row_index(), pl.duration(days=SUMMER_DAYS)
    is_back = pl.col("date") - pl.col("date").shift().over("team_id") < summer
    is_later_season = pl.col("date").min().over("league", "season") - pl.col("date").min().over("league") > summer
    in_leagues = (
        sides.filter(pl.col("kind") == "league").sort("date", "index").with_columns(is_new=~is_back.fill_null(False))
    )
    promoted = in_leagues.filter(pl.col("is_new").first().over("team_id", "league", "season") & is_later_season)
    return sides["index"].is_in(promoted["index"].implode()).to_numpy()


def _stints(corpus: Corpus) -> Stints:
    stints = corpus.stints
    return Stints(
        _numbers(stints["match_id"], corpus.matches["match_id"]),
        stints["minutes"].to_numpy() / 90,
        stints.select("home_goals", "away_goals").to_numpy().astype(float),
        stints["manpower"].to_numpy(),
        stints["goal_difference"].to_numpy(),
        ((stints["start_clock"] + stints["end_clock"]) / 2).to_numpy(),
    )


def _appearances(corpus: Corpus, player_ids: pl.Series, starts: np.ndarray) -> Appearances:
    rows = corpus.appearances
    match = _numbers(rows["match_id"], corpus.matches["match_id"])
    positions = {position: number for number, position in enumerate(POSITIONS)}
    goals = corpus.goals.with_columns(goal=(~pl.col("is_own_goal")).cast(pl.Float64))
    return Appearances(
        match,
        (rows["side"] == "away").cast(pl.Int64).to_numpy(),
        _numbers(rows["player_id"], player_ids),
        starts[match] + rows["first_stint"].to_numpy() - 1,
        starts[match] + rows["last_stint"].to_numpy() - 1,
        rows["minutes"].to_numpy() / 90,
        rows["position"].replace_strict(positions, default=UNKNOWN_POSITION).to_numpy(),
        _per_appearance(corpus, goals, "player_id", "goal"),
    )


def _per_appearance(corpus: Corpus, events: pl.DataFrame, who: str, what: str) -> np.ndarray:
    """The sum of `what` over the events of each appearance's own player, while he was on."""
    rows = corpus.appearances.select("match_id", "player_id", "first_stint", "last_stint").with_row_index()
    his = rows.join(events.select("match_id", "stint", what, player_id=who), on=["match_id", "player_id"])
    his = his.filter(pl.col("stint").is_between("first_stint", "last_stint")).sort("index", what)
    return np.bincount(his["index"].to_numpy(), his[what].to_numpy(), rows.height)
