"""All that `impact` believes on one day, and how a day of matches changes it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pm_pipeline.feeds.schema import TEAM_SIZE
from pm_pipeline.ratings.design.arrays import Matches
from pm_pipeline.ratings.design.results import XG_SHARE
from pm_pipeline.ratings.models.impact.careers import Careers
from pm_pipeline.ratings.models.impact.facts import Facts
from pm_pipeline.ratings.models.impact.measures import measure_signs
from pm_pipeline.ratings.models.impact.opinions import CLUB_PACE, Opinions
from pm_pipeline.ratings.models.impact.seasons import Seasons
from pm_pipeline.ratings.models.impact.signs import NUMBER, OF_SQUADS, OFFENCE_SHARES, PARTS, SIGNS
from pm_pipeline.ratings.models.impact.spells import OUTPUTS, Spells
from pm_pipeline.ratings.models.impact.terms import AT, FIXED, RED_CARDS

# Standard deviations in goals per 90, for a whole team.
MATCH_DRIFT, PRICED_DRIFT, SIGNING_DRIFT = 0.012, 0.025, 0.025
PRICE_NOISE, SAVES_NOISE = 0.11, 1.15
MARKET_REACTION = 0.02  # the next price moves by this much of the surprise in a match
FIRST_NOISE, FIRST_NOISE_MATCHES = np.array([2.6, 1.2]), 100  # a match's variance, without shots and with them
OLD_NEWS = np.array([{"opinion": 1, "prior": 0.5}.get(sign.part, 0) for sign in SIGNS.values()])  # of a sign's change
CARRIED_RANGE = (0.2, 1.0)
IN_PART = np.array([[sign.part == part for part in PARTS] for sign in SIGNS.values()], dtype=float)
OWN_OFFENCE = np.array([sign.offence for sign in SIGNS.values()])
ON_OFF_SIGNS = [NUMBER["on_off"], NUMBER["prices_on_off"]]


class Forecast(NamedTuple):
    """By match, of the goal difference."""

    margin: np.ndarray
    variance: np.ndarray


class Day(NamedTuple):
    """One day's part of the facts. A side's number is twice its match's within the day, plus 1 away."""

    day: int
    numbers: slice  # of its matches in the timeline
    matches: Matches
    spells: Spells
    starters: Spells
    clubs: np.ndarray  # by side
    firsts: np.ndarray  # by side, its first starter

    @classmethod
    def of(cls, facts: Facts, numbers: slice) -> "Day":
        matches = Matches(*(each[numbers] for each in facts.timeline.matches))
        spells = facts.spells.take(slice(*facts.spells.match.searchsorted([numbers.start, numbers.stop])))
        starters = spells.take(spells.is_start)
        firsts = np.flatnonzero(np.diff(2 * starters.match + starters.side, prepend=-1))
        return cls(int(matches.day[0]), numbers, matches, spells, starters, matches.clubs.ravel(), firsts)

    def by_eleven(self, by_starter: np.ndarray) -> np.ndarray:
        return np.add.reduceat(by_starter, self.firsts)


Onlooker = Callable[["State", Day, np.ndarray, np.ndarray], None]  # it sees the starters' roles and signs at kick-off


class State:
    """Without `knows_players` it is `club`, which sees only what others thought of each club's recent elevens."""

    def __init__(self, facts: Facts, knows_players: bool) -> None:
        players, clubs = len(facts.timeline.player_ids), len(facts.timeline.club_ids)
        self.knows_players, self.terms, self.matches_played = knows_players, facts.terms, 0
        self.levels, self.seasons = facts.terms.at_first(facts.timeline), Seasons(facts.terms, clubs)
        self.careers, self.opinions = Careers(players, clubs), Opinions(players, clubs)
        self.usual_eleven = np.zeros((clubs, len(SIGNS)))
        self._last_signs, self._last_started_for = np.zeros((players, len(SIGNS))), np.full(players, -1)
        self._squared_errors = FIRST_NOISE_MATCHES * np.column_stack([FIRST_NOISE, [1, 1]])

    @property
    def noise(self) -> np.ndarray:
        """A match's variance, without shots and with them."""
        return self._squared_errors[:, 0] / self._squared_errors[:, 1]

    @property
    def carried(self) -> float:
        """The share of a club's level that belongs to its players, and goes with them."""
        return float(self.levels.shared[NUMBER["former_club"]].clip(*CARRIED_RANGE))

    def league_terms(self, clubs: np.ndarray) -> np.ndarray:
        return self.terms.level(self.seasons.league[clubs])

    def standing(self, clubs: np.ndarray) -> np.ndarray:
        """Each club's level over its league's, for one player."""
        return (self.levels.of_clubs(clubs) - self.levels.shared[self.league_terms(clubs)]) / TEAM_SIZE

    def from_abroad(self, players: np.ndarray) -> np.ndarray:
        """By player and shared term: they bring the level of their former league, which links the two."""
        rows, each = np.zeros((len(players), self.terms.size)), np.arange(len(players))
        kept = self.careers.of_former_league[players] / TEAM_SIZE
        rows[each, self.terms.level(self.careers.former_league[players])] = kept
        rows[each, self.league_terms(self.careers.club[players])] -= kept
        return rows

    def league_rows(self, players: np.ndarray) -> np.ndarray:
        """By player and shared term: the part of their rating that is their leagues' level."""
        rows = self.from_abroad(players)
        rows[np.arange(len(rows)), self.league_terms(self.careers.club[players])] += 1 / TEAM_SIZE
        return rows

    def parts_and_offence(
        self, players: np.ndarray, roles: np.ndarray, signs: np.ndarray, extra_goals: np.ndarray
    ) -> np.ndarray:
        """By player, each of `PARTS` and then offence, on the filter's own scale. `extra_goals` are the club's."""
        share, by_sign = OFFENCE_SHARES[roles], signs * self.levels.shared[: len(SIGNS)]
        parts, league, club = by_sign @ IN_PART, PARTS.index("league"), PARTS.index("club")
        parts[:, league] += self.league_rows(players) @ self.levels.shared
        parts[:, club] += self.carried * self.standing(self.careers.club[players])
        offence = share * parts.sum(axis=1) + np.nansum(by_sign * (OWN_OFFENCE - share[:, None]), axis=1)
        # A club whose matches hold few goals owes more of its level to its defence, and so to its defenders.
        style = self.carried * extra_goals / TEAM_SIZE
        parts[:, club] += (2 * share - 1) * style
        return np.column_stack([parts, offence + share * style])

    def play(self, facts: Facts, numbers: slice, onlooker: Onlooker | None = None) -> Forecast:
        """Forecast one day's matches from their starting elevens, and then learn from them."""
        today = Day.of(facts, numbers)
        starters, roles = today.starters, self.careers.roles(today.starters.player, today.starters.place)
        self.opinions.read_before(facts.published, today.day)
        self.opinions.cover(starters.player, roles, today.firsts, today.clubs)
        self.seasons.reach(self.levels, today.matches, self.opinions.is_covered.sum(axis=1) > 0)
        self._transfer(starters)
        signs = measure_signs(facts, self.careers, self.opinions, starters.player, roles, today.day)
        self._discount_old_news(today, signs)
        terms = self._terms(today, today.by_eleven(signs))
        forecast = Forecast(*self.levels.expect(terms, today.matches.clubs))
        if onlooker:
            onlooker(self, today, roles, signs)

        but_for_on_off = forecast.margin - terms[:, ON_OFF_SIGNS] @ self.levels.shared[ON_OFF_SIGNS]
        self._learn_saves(starters, roles, signs[:, NUMBER["saves"]])
        self._learn_levels(facts, today, terms, forecast)
        self._transfer(today.spells)
        self._record(facts, today, but_for_on_off)
        opinions = today.by_eleven(self.opinions.of(starters.player, roles, starters.club, today.day)) / TEAM_SIZE
        self.opinions.note_starters(starters.player, roles, today.clubs, opinions)
        self.matches_played = numbers.stop
        return forecast

    def _transfer(self, spells: Spells) -> None:
        moves = self.careers.moves(spells)
        if len(moves.player):
            step_down = self.standing(self.careers.club[moves.player]) - self.standing(moves.club)
            self.careers.join(moves, step_down, self.seasons.league)
            np.add.at(self.levels.variances, moves.club, SIGNING_DRIFT**2)

    def _discount_old_news(self, today: Day, signs: np.ndarray) -> None:
        """A player's signs change largely through matches that have moved their club's level already."""
        players, clubs = today.starters.player, today.starters.club
        share = self.careers.share_of_minutes(players)[:, 0] * (self._last_started_for[players] == clubs)
        known = OLD_NEWS * today.by_eleven(share[:, None] * (signs - self._last_signs[players]))
        self.levels.loadings[today.clubs, : len(SIGNS)] -= known * (self.knows_players | OF_SQUADS)
        self.usual_eleven[today.clubs] += known
        self._last_signs[players], self._last_started_for[players] = signs, clubs

    def _terms(self, today: Day, elevens: np.ndarray) -> np.ndarray:
        """By match and shared term. It also notes the elevens as part of what is usual for their clubs."""
        matches, clubs = today.matches, today.clubs
        usual = np.where(self.careers.club_matches[clubs, None] == 0, elevens, self.usual_eleven[clubs])
        self.usual_eleven[clubs] = usual + CLUB_PACE * (elevens - usual)
        sides = today.by_eleven(self.from_abroad(today.starters.player)) * self.knows_players
        sides[:, : len(SIGNS)] = elevens if self.knows_players else usual * OF_SQUADS
        terms = sides[::2] - sides[1::2]
        terms[:, AT["home_advantage"]] = matches.has_home
        terms[np.arange(len(terms)), self.terms.extra_home(matches.competition)] = matches.has_home
        return terms

    def _learn_saves(self, starters: Spells, roles: np.ndarray, records: np.ndarray) -> None:
        """From goals against xG, since a performance is mostly xG and cannot show a save."""
        kind = OUTPUTS.index("saves")
        if (in_goal := starters.exposures[:, kind] > 0).any():
            time, records = starters.exposures[in_goal, kind], records[in_goal]
            beyond = starters.outputs[in_goal, kind] - time * self.careers.usual_output(roles[in_goal])[:, kind]
            information, row = time @ records[:, None] ** 2 + 1e-12, np.eye(1, self.terms.size, NUMBER["saves"])
            self.levels.observe_shared(row, records @ beyond / information, SAVES_NOISE**2 / information)

    def _learn_levels(self, facts: Facts, today: Day, terms: np.ndarray, forecast: Forecast) -> None:
        levels, results, clubs, numbers = self.levels, facts.results, today.matches.clubs, today.numbers
        has_shots, nineties = results.has_shots[numbers].astype(int), results.nineties[numbers]
        performance, prices = results.performance[numbers] @ [1, -1], results.priced_margin[numbers]
        with_even_numbers = performance - results.men_short[numbers] @ levels.shared[RED_CARDS]
        if (is_priced := ~np.isnan(prices)).any():
            priced = terms[is_priced]
            priced[:, AT["home_in_prices"]] = today.matches.has_home[is_priced]
            levels.variances[clubs[is_priced]] += PRICED_DRIFT**2
            levels.observe(priced, clubs[is_priced], prices[is_priced], PRICE_NOISE**2)
        terms[:, RED_CARDS] = results.men_short[numbers]
        terms[:, NUMBER["saves"]] *= 1 - XG_SHARE * has_shots
        levels.observe(terms, clubs, performance, self.noise[has_shots] / nineties)
        levels.offsets[clubs[is_priced]] += np.outer(MARKET_REACTION * (with_even_numbers - prices)[is_priced], [1, -1])
        levels.variances[clubs] += MATCH_DRIFT**2
        errors = (with_even_numbers - forecast.margin) ** 2 / (1 / nineties + forecast.variance / self.noise[has_shots])
        np.add.at(self._squared_errors, has_shots, np.column_stack([errors, np.ones(len(errors))]))
        self.careers.noise[0] = np.divide(*self._squared_errors.sum(axis=0))

    def _record(self, facts: Facts, today: Day, expected: np.ndarray) -> None:
        """How each player's side did against what was `expected` of it: on the pitch, and in the price."""
        results, numbers, spells = facts.results, today.numbers, today.spells
        side, is_priced = 2 * (spells.match - numbers.start) + spells.side, ~np.isnan(results.priced_margin[numbers])
        margins = results.performance[numbers] @ [1, -1] - results.men_short[numbers, 0] * FIXED["red_card_1"][0]
        totals = np.empty((len(today.clubs), 2, 2))  # by side and kind: the surprise, and its exposure
        totals[:, 0, 0] = np.outer(results.nineties[numbers] * (margins - expected), [1, -1]).ravel()
        totals[:, 1, 0] = np.outer(np.where(is_priced, results.priced_margin[numbers] - expected, 0), [1, -1]).ravel()
        totals[..., 1] = np.column_stack([results.nineties[numbers], is_priced]).repeat(2, axis=0)
        surprises = totals[side] * spells.is_start[:, None, None]
        surprises[:, 0, 0] = spells.margin - spells.nineties * np.outer(expected, [1, -1]).ravel()[side]
        surprises[:, 0, 1] = spells.nineties
        self.careers.record(spells, today.day, surprises, today.clubs, totals)
