"""Made-up leagues, clubs and players, whose true strengths are known."""

import math
from dataclasses import dataclass

import numpy as np

from pm_pipeline.errors import PlusMinusError

SQUAD = np.array(["GK"] * 2 + ["DF"] * 8 + ["MF"] * 8 + ["FW"] * 6)
MOST_MATCHES = 1_000_000


@dataclass(frozen=True)
class Plan:
    """Strengths are in goals per 90 minutes: of a whole team for leagues and clubs, and of one player."""

    matches: int
    leagues: int
    clubs: int  # in each league
    cup_rounds: int = 4
    league_gap: float = 0.45
    club_spread: float = 0.4
    player_spread: float = 0.07
    transfer_share: float = 0.12
    retirement_share: float = 0.15
    home_advantage: float = 0.35
    red_card_effect: float = -1.3
    # Heavy-tailed and drifting talent, coaches who matter, and teams that sit on a lead: no model assumes these.
    is_unruly: bool = False

    @classmethod
    def of_size(cls, matches: int, leagues: int | None = None, is_unruly: bool = False) -> "Plan":
        if not 1 <= matches <= MOST_MATCHES:
            raise PlusMinusError(f"The number of matches must be from 1 to {MOST_MATCHES:,}.")
        leagues = leagues or max(3, round(matches / 1900))
        clubs = 2 * round(min(max(math.sqrt(matches / leagues / 2.5), 4), 16) / 2)
        return cls(matches, leagues, clubs, is_unruly=is_unruly)


class Squads:
    """Who is at which club, and how good each player is. Club `c` plays in league `c // plan.clubs`."""

    def __init__(self, plan: Plan, rng: np.random.Generator) -> None:
        self.plan, self.rng = plan, rng
        league_levels = plan.league_gap * np.linspace(1, -1, plan.leagues) * min(plan.leagues - 1, 4) / 2
        self.club_levels = np.repeat(league_levels, plan.clubs) + rng.normal(
            0, plan.club_spread, plan.leagues * plan.clubs
        )
        self.coaches = rng.normal(0, 0.2 * plan.is_unruly, len(self.club_levels))
        self.total, self.style, self.birth_year = np.empty((3, 0))
        self.position = SQUAD[:0]
        self.members = np.empty((len(self.club_levels), len(SQUAD)), dtype=int)
        self._sign_newcomers(np.ones(self.members.shape, dtype=bool), season=0)

    def summer(self, season: int) -> None:
        """Players retire, and others swap clubs with somebody in the same position."""
        self._sign_newcomers(self.rng.random(self.members.shape) < self.plan.retirement_share, season)
        for slot in range(len(SQUAD)):
            movers = np.flatnonzero(self.rng.random(len(self.members)) < self.plan.transfer_share)
            self.members[movers, slot] = self.members[self.rng.permutation(movers), slot]
        if self.plan.is_unruly:
            self.total += self.rng.normal(0, self.plan.player_spread / 2, len(self.total))

    def _sign_newcomers(self, is_vacant: np.ndarray, season: int) -> None:
        clubs, slots = np.nonzero(is_vacant)
        count, spread = len(clubs), self.plan.player_spread
        talent = self.rng.standard_t(3, count) / 3**0.5 if self.plan.is_unruly else self.rng.normal(size=count)
        self.members[clubs, slots] = len(self.total) + np.arange(count)
        self.total = np.append(self.total, self.club_levels[clubs] / 11 + spread * talent)
        self.style = np.append(self.style, self.rng.normal(0, spread / 2, count))  # offence minus defence
        self.birth_year = np.append(self.birth_year, season - self.rng.uniform(18, 30, count))
        self.position = np.append(self.position, SQUAD[slots])

    def fixtures(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """A season's days, home and away clubs, and whether each is a cup tie, in order of day."""
        size, rounds = self.plan.clubs, []
        order = np.arange(size)
        for week in range(2 * (size - 1)):
            turned = np.append(0, np.roll(order[1:], week))
            pairs = np.column_stack([turned[: size // 2], turned[::-1][: size // 2]])
            is_swapped = (week % (size - 1)) % 2 != week // (size - 1)
            in_leagues = pairs[:, :: -1 if is_swapped else 1] + size * np.arange(self.plan.leagues)[:, None, None]
            rounds.append((7 * (week * 40 // (2 * size - 2)), in_leagues.reshape(-1, 2), False))
        for cup_round in range(self.plan.cup_rounds if self.plan.leagues > 1 else 0):
            drawn = self.rng.permutation(len(self.members))[: len(self.members) // 4 * 2].reshape(-1, 2)
            rounds.append((3 + 7 * (4 + cup_round * 34 // self.plan.cup_rounds), drawn, True))
        rounds.sort(key=lambda each: each[0])
        days, clubs, is_cup = zip(*rounds, strict=True)
        sizes = [len(each) for each in clubs]
        return np.repeat(days, sizes), np.concatenate(clubs), np.repeat(is_cup, sizes)
