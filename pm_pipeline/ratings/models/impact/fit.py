"""`impact` on one day: its forecasts and its tables."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from propcache import cached_property

from pm_pipeline.feeds.schema import TEAM_SIZE
from pm_pipeline.forecasting.outlook import edge_of
from pm_pipeline.ratings.design.results import Results
from pm_pipeline.ratings.design.timeline import HOME_AND_RED_CARDS, Window
from pm_pipeline.ratings.model import Fit
from pm_pipeline.ratings.models.impact.careers import FIRST_SHARE
from pm_pipeline.ratings.models.impact.estimates import Estimates
from pm_pipeline.ratings.models.impact.facts import even_margins
from pm_pipeline.ratings.models.impact.measures import USUAL_SHARE, carried
from pm_pipeline.ratings.models.impact.replay import Replay
from pm_pipeline.ratings.models.impact.signs import NUMBER, OF_SQUADS, SIGN_COUNT
from pm_pipeline.ratings.models.impact.terms import AT, extra_home_term, level_term
from pm_pipeline.ratings.outputs.leagues import league_strengths
from pm_pipeline.ratings.outputs.pairs import pairs
from pm_pipeline.ratings.outputs.roster import club_roster, fixed_effects
from pm_pipeline.ratings.sample import Sample
from pm_pipeline.ratings.schema import STEPS_PER_ERROR
from pm_pipeline.ratings.scoring import Scoring
from pm_pipeline.table import Frames

DRAWS = 256
LEAST_NOISE = 0.1  # for a handful of stints that happen to go as forecast
BARELY_CONNECTED = 0.3  # the standard error of the gap between two leagues, in goals a match


@dataclass(frozen=True)
class ImpactFit(Fit):
    sample: Sample
    replay: Replay

    def edges(self, coming: Window) -> np.ndarray:
        outlooks = self.replay.beliefs(coming).matches[coming.matches]
        return np.asarray(
            edge_of(outlooks.margin, self.sample.timeline.matches.has_home[coming.matches], outlooks.variance)
        )

    def ratings(self) -> pl.DataFrame:
        return self.estimates.table()

    def tables(self) -> Frames:
        tables, players = self.for_forecasts(), self.ratings()
        together = self._pairs(players["rating"].to_numpy(), tables["clubs"]["stays_behind"].to_numpy())
        return tables | {"ratings": players, "pairs": together} | self._from_draws(players)

    def for_forecasts(self) -> Frames:
        """Those of its tables that `look_ahead` needs."""
        ids = self.sample.timeline.player_ids.gather(self.sample.hierarchy.players)
        ratings = pl.DataFrame({"player_id": ids, "rating": self.estimates.ratings})
        return {
            "ratings": ratings,
            "clubs": self._clubs(),
            "effects": self._effects(),
            "league_gaps": self._league_gaps(),
        }

    @cached_property
    def estimates(self) -> Estimates:
        window = self.sample.window
        return Estimates(self.sample, self.replay.state_after(window), self.sample.derived(Scoring.of).as_of(window))

    def _from_draws(self, players: pl.DataFrame) -> Frames:
        sample, sampled = self.sample, np.column_stack([players["rating"], self.estimates.draws(DRAWS)])
        steps = STEPS_PER_ERROR * sampled[:, 1:] / players["std_error"].to_numpy()[:, None]
        groups = self.estimates.groups[sample.hierarchy.clubs]
        return {
            "rating_draws": players.with_columns(draws=steps.clip(-127, 127, out=steps).round().astype(np.int8)),
            "league_strengths": league_strengths(sample.timeline, sample.hierarchy, groups, sampled),
        }

    def _clubs(self) -> pl.DataFrame:
        sample, state, clubs = self.sample, self.estimates.state, self.sample.hierarchy.clubs
        eleven, weights = state.clubs.usual_eleven[clubs] / TEAM_SIZE, state.levels.shared[:SIGN_COUNT]
        newcomer = eleven * OF_SQUADS
        newcomer[:, [NUMBER["share_when_fit"], NUMBER["recent_share"]]] = FIRST_SHARE - USUAL_SHARE
        newcomer[:, NUMBER["newcomer"]] = 1
        standing = self.estimates.measured.standings[clubs]
        league = state.levels.shared[level_term(state.levels, state.clubs.league[clubs])]
        rating = newcomer @ weights + league / TEAM_SIZE + carried(state) * standing
        rating -= self.estimates.averages[self.estimates.groups[clubs]]
        return club_roster(sample.timeline, sample.hierarchy).with_columns(
            newcomer_offence=rating / 2,
            newcomer_defence=rating / 2,
            stays_behind=(1 - carried(state)) * TEAM_SIZE * standing,
            level_error=np.sqrt(state.levels.variances[clubs]),
            extra_goals=self.estimates.scoring.clubs[clubs],
            known_from=sample.timeline.competitions.gather(state.clubs.league[clubs]),
            comparison_group=self.estimates.groups[clubs],
        )

    def _league_gaps(self) -> pl.DataFrame:
        state, clubs = self.estimates.state, self.sample.hierarchy.clubs
        rows = state.levels.loadings[clubs]
        rows[:, :SIGN_COUNT] += state.clubs.usual_eleven[clubs]
        leagues = np.unique(state.clubs.league[clubs])
        members = state.clubs.league[clubs] == leagues[:, None]
        means = members / members.sum(axis=1, keepdims=True) @ rows
        shared, (first, second) = (
            means @ state.levels.covariance @ means.T,
            np.divmod(np.arange(len(leagues) ** 2), len(leagues)),
        )
        errors = np.sqrt((shared[first, first] + shared[second, second] - 2 * shared[first, second]).clip(0))
        names = self.sample.timeline.competitions.gather(leagues)
        found = {"league": names.gather(first), "other_league": names.gather(second), "std_error": errors}
        return pl.DataFrame(found | {"is_barely_connected": errors > BARELY_CONNECTED})

    def _effects(self) -> pl.DataFrame:
        sample, estimates, shared = self.sample, self.estimates, self.estimates.state.levels.shared
        every_stint = np.ones(sample.window.stints.stop - sample.window.stints.start, dtype=bool)
        fixed = fixed_effects(
            sample.timeline, sample.window, shared[[AT[name] for name in HOME_AND_RED_CARDS]], every_stint
        )
        overall = {
            f"weight:{name}": shared[number]
            for name, number in NUMBER.items()
            if name != "signal" or sample.timeline.outside.signal.height
        }
        overall |= {
            "promoted": shared[AT["promoted"]],
            "carried_share": carried(estimates.state),
            "own_spread": estimates.own_spread,
        }
        played = np.unique(sample.hierarchy.matches.competition)
        own_terms = {
            "extra_home_advantage": shared[extra_home_term(played)],
            "extra_goals": estimates.scoring.competitions[played],
        }
        names = sample.timeline.competitions.gather(played)
        by_league = (
            pl.DataFrame({"term": f"{term}:" + names, "league": names, "estimate": each})
            for term, each in own_terms.items()
        )
        return pl.concat(
            [fixed, pl.DataFrame({"term": list(overall), "estimate": list(overall.values())}), *by_league],
            how="diagonal_relaxed",
        )

    def _pairs(self, ratings: np.ndarray, stays_behind: np.ndarray) -> pl.DataFrame:
        """From what each stint showed beyond today's ratings, which are by player and club of the sample."""
        timeline, window, hierarchy = self.sample.timeline, self.sample.window, self.sample.hierarchy
        design, matches = (
            timeline.players_design(-1).of_matches(window.matches).keeping(hierarchy.players),
            hierarchy.matches,
        )
        match, stints = timeline.stints.match[window.stints] - window.matches.start, window.stints
        by_match = (
            stays_behind[matches.clubs] @ [1, -1]
            + matches.has_home * self.estimates.state.levels.shared[AT["home_advantage"]]
        )
        nineties, has_shots = timeline.stints.nineties[stints], self.sample.has_shots.astype(int)[match]
        residuals = even_margins(timeline, self.sample.derived(Results.of))[stints] / nineties - by_match[match]
        residuals -= design.times(ratings[:, None])[:, 0]
        noise = np.bincount(has_shots, (nineties * residuals) ** 2) / np.bincount(has_shots, nineties).clip(1e-9)
        return pairs(
            timeline, hierarchy, design.starts, nineties / noise.clip(LEAST_NOISE)[has_shots], residuals, nineties
        )
