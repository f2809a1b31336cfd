"""Each player's chance of starting for their club, from its recent selections."""

import math
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.special import expit

from pm_pipeline.feeds.positions import LINE_OF
from pm_pipeline.forecasting.lineups import as_elevens
from pm_pipeline.indices import largest, renumber
from pm_pipeline.ratings.design.arrays import PLACES, numbers
from pm_pipeline.ratings.design.timeline import Timeline, Window

MATCHES_SEEN, LONGEST_ABSENCE = 40, 25  # of their club's
KEPT = np.array([0.6, 0.85, 0.96])  # of a match's weight, from one to the next
CUP_WEIGHT = 0.5
# Log-odds of starting the next match, and one five to fifteen matches on, for each of the `signs`.
# They are logistic regressions on six leagues' selections before July 2020.
NEXT = np.array([-1.63, -1.16, 3.06, -0.45, 2.02, -0.92, -1.23, 1.22, 1.56, -0.22])
LATER = np.array([-1.44, -0.7, 1.42, 0.97, 0.45, -0.45, -0.74, 0.82, 0.77, -0.14])
STILL_PLAYS, SIGNED_KEPT = (
    0.04,
    0.7,
)  # of the odds, after a red card; and before a first match for the club
LINES = np.array([LINE_OF.get(place or "") for place in PLACES])


@dataclass(frozen=True)
class Selections:
    """By club and player who has lately played for it, and has not left."""

    club: np.ndarray
    player: np.ndarray
    line: np.ndarray
    signs: np.ndarray
    is_suspended: np.ndarray
    last_day: np.ndarray  # their

    @classmethod
    def of(cls, timeline: Timeline, window: Window) -> "Selections":
        matches, rows = timeline.matches, timeline.appearances_in(window)
        ago = _matches_ago(matches.clubs[window.matches])
        match, side, player, first, _, nineties, place, _ = (each[rows] for each in timeline.appearances)
        team, career = 2 * match + side, 2 * player + matches.is_international[match]
        club = matches.clubs.ravel()[team]
        latest_club = club[largest(career, np.arange(len(player)))]
        is_recent = ago.ravel()[team - 2 * window.matches.start] < MATCHES_SEEN
        recent = np.flatnonzero(is_recent & (club == latest_club[career]))
        match, side, player, first, nineties, place, club = (
            each[recent] for each in (match, side, player, first, nineties, place, club)
        )
        back, is_start = ago[match - window.matches.start, side], first == timeline.starts[match]
        careers, pair = renumber(career[recent])
        clubs, players = latest_club[careers], careers // 2
        last, since = largest(pair, np.arange(len(pair))), largest(pair, back)
        weights = np.zeros((len(timeline.club_ids), MATCHES_SEEN))  # of each club's matches, the latest first
        weights[club, back] = np.where(matches.is_league[match], 1, CUP_WEIGHT)
        shares = []
        for kept in KEPT:
            faded = weights * kept ** np.arange(MATCHES_SEEN)
            shares.append(np.bincount(pair, is_start * faded[club, back]) / (faded.cumsum(axis=1)[clubs, since] + 0.5))
        absence, in_last = back[last], np.bincount(pair, nineties.clip(max=1) * (back == 0))
        line = LINES[
            largest(pair, np.arange(len(pair)) * len(PLACES) * (place < len(PLACES) - 1) + place) % len(PLACES)
        ]
        is_keeper, appearances = line == "GK", np.bincount(pair, nineties.clip(max=1))
        signs = [
            np.ones(len(careers)),
            *shares,
            in_last,
            absence == 0,
            np.log1p(absence),
            appearances / np.bincount(pair),
        ]
        signs += [is_keeper * (shares[0] - 0.5), 1 / (2 + since)]
        found = (
            clubs,
            players,
            line,
            np.column_stack(signs),
            (absence == 0) & _was_sent_off(timeline, match[last], players),
        )
        return cls(*(each[absence < LONGEST_ABSENCE] for each in (*found, matches.day[match[last]])))


def expected_lineups(timeline: Timeline, window: Window, resuming: pl.Series) -> pl.DataFrame:
    """`EXPECTED_LINEUPS` without the ratings. The clubs that are `resuming` come back from a break."""
    found = Selections.of(timeline, window)
    rows = pl.DataFrame(
        {
            "team_id": timeline.club_ids.gather(found.club),
            "player_id": timeline.player_ids.gather(found.player),
            "position": pl.Series(found.line.tolist(), dtype=pl.String),
            "is_suspended": found.is_suspended,
            "last_played": pl.Series(found.last_day).cast(pl.Date),
            "p_next": found.signs @ NEXT,
            "p_later": found.signs @ LATER,
        }
    )
    rows = _after_transfers(rows, timeline, window).with_columns(
        p_next=pl.when(pl.col("team_id").is_in(resuming.implode())).then("p_later").otherwise("p_next")
        + math.log(STILL_PLAYS) * pl.col("is_suspended")
    )
    clubs, is_keeper = (
        rows["team_id"].rank("dense").to_numpy().astype(int),
        rows["position"].eq_missing("GK").to_numpy(),
    )
    return rows.with_columns(
        pl.Series(name, as_elevens(expit(rows[name].to_numpy()), clubs, is_keeper)) for name in ("p_next", "p_later")
    )


def _after_transfers(rows: pl.DataFrame, timeline: Timeline, window: Window) -> pl.DataFrame:
    """A dated transfer moves a player, with most of the old standing, or takes the player out of the data."""
    known = timeline.outside.transfers.filter(pl.col("date").cast(pl.Int64) < window.day)
    if known.is_empty():
        return rows
    moves = rows.join(known, on="player_id").filter(pl.col("date") > pl.col("last_played")).sort("date", "to_team_id")
    moves = moves.group_by("team_id", "player_id").agg(
        pl.col("to_team_id").last(), has_left=(pl.col("from_team_id") == pl.col("team_id")).any()
    )
    moves = moves.filter(pl.col("has_left"), pl.col("to_team_id").ne_missing(pl.col("team_id")))
    has_left, log_odds = pl.col("has_left").fill_null(False), pl.col("p_later") + math.log(SIGNED_KEPT)
    return (
        rows.join(moves, on=["team_id", "player_id"], how="left", maintain_order="left")
        .with_columns(
            *(pl.when(has_left).then(log_odds).otherwise(name).alias(name) for name in ("p_next", "p_later")),
            team_id=pl.when(has_left).then("to_team_id").otherwise("team_id"),
        )
        .filter(pl.col("team_id").is_in(rows["team_id"].unique().implode()))
        .select(rows.columns)
    )


def _matches_ago(clubs: np.ndarray) -> np.ndarray:
    """By match and side: how many the club has played since."""
    counted = pl.DataFrame({"club": clubs.ravel()}).select(pl.col("club").cum_count(reverse=True).over("club") - 1)
    return counted.to_numpy().astype(int).reshape(clubs.shape)


def _was_sent_off(timeline: Timeline, matches: np.ndarray, players: np.ndarray) -> np.ndarray:
    return np.isin(matches * len(timeline.player_ids) + players, timeline.derived(_red_cards))


def _red_cards(timeline: Timeline) -> np.ndarray:
    cards, corpus = timeline.corpus.dismissals.filter("is_red_card"), timeline.corpus
    cards = cards.filter(pl.col("player_id").is_in(timeline.player_ids.implode()))
    return numbers(cards["match_id"], corpus.matches["match_id"]) * len(timeline.player_ids) + numbers(
        cards["player_id"], timeline.player_ids
    )
