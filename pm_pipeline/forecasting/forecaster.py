"""Forecasts from published ratings. `predict`, the fixtures, the season and `impact_no_lineups` all come from here."""

from dataclasses import dataclass
from math import factorial
from typing import NamedTuple

import numpy as np
import polars as pl
from propcache import cached_property

from pm_pipeline.feeds.schema import SIDES
from pm_pipeline.forecasting.outlook import ORDINARY_GOALS, ORDINARY_HOME_ADVANTAGE, Outlook, edge_of, openness_of
from pm_pipeline.forecasting.probit import Probit

MOST_GOALS, FEWEST_EXPECTED_GOALS = 10, 0.1
HOME_GOALS, AWAY_GOALS = np.divmod(np.arange((MOST_GOALS + 1) ** 2), MOST_GOALS + 1)  # by score
UNCONNECTED_ERROR = 1.0  # between clubs that nothing connects


class Matchups(NamedTuple):
    """By match."""

    margin: np.ndarray
    variance: np.ndarray
    openness: np.ndarray
    has_home: np.ndarray
    is_barely_connected: np.ndarray

    @property
    def outlook(self) -> Outlook:
        return Outlook(edge_of(self.margin, self.has_home, self.variance), self.openness)

    @property
    def goals(self) -> np.ndarray:
        """Expected, by match and side."""
        return ((ORDINARY_GOALS * self.openness[:, None] + np.outer(self.margin, [1, -1])) / 2).clip(
            FEWEST_EXPECTED_GOALS
        )


@dataclass(frozen=True)
class Forecaster:
    levels: pl.DataFrame  # `club_levels`
    effects: pl.DataFrame  # impact's
    league_gaps: pl.DataFrame

    @cached_property
    def terms(self) -> dict[str, float]:
        return dict(self.effects.select("term", "estimate").drop_nulls().rows())

    @cached_property
    def probit(self) -> Probit:
        return Probit(**{name: self.terms[term] for name in Probit._fields if (term := f"probit_{name}") in self.terms})

    def matchups(self, fixtures: pl.DataFrame) -> Matchups:
        """Of rows with both clubs' ids and `is_neutral`.

        A side has its usual strength, unless a column such as `home_strength` or `is_next_for_home` says otherwise.
        """
        home, away = (self._side(fixtures, side) for side in SIDES)
        gaps = pl.DataFrame({"league": home["known_from"], "other_league": away["known_from"]}).join(
            self.league_gaps, on=["league", "other_league"], how="left", maintain_order="left"
        )
        is_apart, has_home = (
            (home["comparison_group"] != away["comparison_group"]).to_numpy(),
            1.0 - fixtures["is_neutral"].to_numpy(),
        )

        def of_their_leagues(term: str) -> np.ndarray:
            return np.mean(
                [[self.terms.get(f"{term}:{each}", 0) for each in side["known_from"]] for side in (home, away)], axis=0
            )

        advantage = self.terms.get("home_advantage", ORDINARY_HOME_ADVANTAGE) + of_their_leagues("extra_home_advantage")
        gap_error = np.maximum(gaps["std_error"].fill_null(0).to_numpy(), UNCONNECTED_ERROR * is_apart)
        return Matchups(
            (home["strength"] - away["strength"]).to_numpy() + has_home * advantage,
            (home["level_error"] ** 2 + away["level_error"] ** 2).to_numpy() + gap_error**2,
            np.asarray(
                openness_of(
                    home["extra_goals"].to_numpy(), away["extra_goals"].to_numpy(), of_their_leagues("extra_goals")
                )
            ),
            has_home,
            gaps["is_barely_connected"].fill_null(False).to_numpy() | is_apart,
        )

    def forecast(self, fixtures: pl.DataFrame) -> tuple[pl.DataFrame, np.ndarray]:
        """The rows with their chances, goals and totals; and the chances by row and score."""
        matchups = self.matchups(fixtures)
        chances, goals = self.probit.chances(matchups.outlook, matchups.has_home), matchups.goals
        scores = _scores(chances, goals)
        found = dict(
            zip(("p_home", "p_draw", "p_away", "home_goals", "away_goals"), [*chances.T, *goals.T], strict=True)
        )
        return fixtures.with_columns(
            **found,
            likeliest_score=pl.Series(
                [f"{HOME_GOALS[at]}-{AWAY_GOALS[at]}" for at in scores.argmax(axis=1)], dtype=pl.String
            ),
            p_over_2_5=scores @ (HOME_GOALS + AWAY_GOALS > 2),
            p_both_score=scores @ (HOME_GOALS * AWAY_GOALS > 0),
            is_barely_connected=matchups.is_barely_connected,
        ), scores

    def _side(self, fixtures: pl.DataFrame, side: str) -> pl.DataFrame:
        rows = fixtures.select(team_id=f"{side}_team_id").join(
            self.levels, on="team_id", how="left", maintain_order="left"
        )
        if f"{side}_strength" in fixtures:
            return rows.with_columns(strength=fixtures[f"{side}_strength"])
        is_next = fixtures.get_column(f"is_next_for_{side}", default=False)
        return rows.with_columns(strength=pl.when(is_next).then("strength_next").otherwise("strength"))


def with_next_matches(fixtures: pl.DataFrame) -> pl.DataFrame:
    """Of fixtures in order, marks the first of each club."""
    clubs = pl.concat_list("home_team_id", "away_team_id").explode(empty_as_null=False).is_first_distinct()
    return fixtures.with_columns(is_next_for_home=clubs.gather_every(2), is_next_for_away=clubs.gather_every(2, 1))


def scorelines(scores: np.ndarray) -> pl.DataFrame:
    """From the chances by row and score, with each `row`'s likeliest first."""
    row, score = np.divmod(np.arange(scores.size), scores.shape[1])
    found = {
        "row": row,
        "home_goals": HOME_GOALS[score],
        "away_goals": AWAY_GOALS[score],
        "probability": scores.ravel(),
    }
    return pl.DataFrame(found).sort("row", -pl.col("probability"), maintain_order=True)


def _scores(chances: np.ndarray, goals: np.ndarray) -> np.ndarray:
    """Independent Poisson goals, scaled within wins, draws and losses to agree with the probit."""
    counts = np.arange(MOST_GOALS + 1)
    poisson = goals[..., None] ** counts / [factorial(count) for count in counts]
    grid, result = poisson[:, 0, HOME_GOALS] * poisson[:, 1, AWAY_GOALS], 1 - np.sign(HOME_GOALS - AWAY_GOALS)
    return grid * (chances / (grid @ np.eye(3)[result]))[:, result]
