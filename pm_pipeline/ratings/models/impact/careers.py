"""What is known of each player from the matches so far. Older matches count for less."""

import numpy as np

from pm_pipeline.ratings.design.arrays import PLACES
from pm_pipeline.ratings.models.impact.spells import OUTPUTS, Spells

PLACE_WORTH = np.array([1.0] * 8 + [0.1] * 3 + [1e-6])  # a role says more than a line, and a line than nothing
# The share of the club's minutes, when fit and lately: what is kept of it each match, and the longest absence counted.
SHARE_KEPT, LONGEST_ABSENCE = np.array([0.975, 0.9]), np.array([2, 4])
FIRST_SHARE, FIRST_SHARE_MATCHES, SHARE_KEPT_ON_MOVING = 0.4, np.array([4, 1]), 0.5
# For each of OUTPUTS: the half-life in days, and the nineties of an ordinary record that it is blended with.
OUTPUT_HALF_LIVES, ORDINARY_NINETIES = np.array([500, 500, 600, 1200]), np.array([10, 12, 30, 120])
ROLE_MEMORY_NINETIES = 3000
# Their side with them and without, on the pitch and in the prices.
ON_OFF_HALF_LIVES, OWN_SPREADS = np.array([900, 500]), np.array([0.063, 0.04])
FIRST_NOISE = np.array([1.9, 0.025])  # the variance of one match
CONTRAST_WIDENING = 2.2  # of a contrast's variance, which also holds the quality of those who replace them
FEWEST_CONTRASTS = 300
FORMER_HALF_LIFE_NINETIES, HARDLY_ARRIVED = 50, 0.8
SETTLED_CLUB_MATCHES, NEWCOMER_NINETIES = 8, 6


class Careers:
    def __init__(self, players: int, clubs: int) -> None:
        self.club, self.has_club = np.full(players, -1), np.zeros(players, dtype=bool)  # or a national team
        self.last_day, self.nineties, self.is_late = np.zeros((3, players))
        self.time_in_place = np.zeros((players, len(PLACES)))
        self.former_club = np.zeros(players)  # how far their earlier clubs stood above this one, each within its league
        self.former_league, self.of_former_league = np.zeros(players, dtype=int), np.zeros(players)  # and how much
        # Each of these ends in an amount and its exposure.
        self.shares, self.outputs = np.zeros((players, 2, 2)), np.zeros((players, len(OUTPUTS), 2))
        self.role_outputs = np.zeros((len(PLACES), len(OUTPUTS), 2))
        self.on, self.off, self.club_totals_seen = np.zeros((3, players, 2, 2))
        self.noise = FIRST_NOISE.copy()
        self.club_totals = np.zeros((clubs, 2, 2))
        self.club_matches, self.club_matches_seen = np.zeros(clubs), np.zeros(players)

    def roles(self, players: np.ndarray, places: np.ndarray | None = None) -> np.ndarray:
        """The usual one so far. Today's `places` count as one more match."""
        time = self.time_in_place[players]
        if places is not None:
            time[np.arange(len(players)), places] += 1
        return (time * PLACE_WORTH).argmax(axis=1)

    def moves(self, spells: Spells) -> Spells:
        """Those at a new club. A national team stands in only for a player whose club we have not seen."""
        is_new = (self.club[spells.player] != spells.club) & ~(spells.is_international & self.has_club[spells.player])
        return spells.take(np.flatnonzero(is_new))

    def join(self, moves: Spells, step_down: np.ndarray, leagues: np.ndarray) -> None:
        """`step_down` is by move: how far the old club stands above the new. `leagues` is by club."""
        players, clubs = moves.player, moves.club
        is_debut = self.club[players] < 0
        self.is_late[players] += is_debut & (self.club_matches[clubs] >= SETTLED_CLUB_MATCHES)
        is_transfer, left = self.has_club[players] & ~moves.is_international, leagues[self.club[players]]
        self.former_club[players] += step_down * is_transfer
        is_abroad = is_transfer & (left != leagues[clubs]) & (self.of_former_league[players] < HARDLY_ARRIVED)
        self.former_league[players[is_abroad]], self.of_former_league[players[is_abroad]] = left[is_abroad], 1
        self.shares[players] *= SHARE_KEPT_ON_MOVING
        self.club[players], self.has_club[players] = clubs, ~moves.is_international
        self.club_matches_seen[players], self.club_totals_seen[players] = (
            self.club_matches[clubs],
            self.club_totals[clubs],
        )

    def share_of_minutes(self, players: np.ndarray) -> np.ndarray:
        played, available = self._shares_now(players).T
        return (played.T + FIRST_SHARE * FIRST_SHARE_MATCHES) / (available.T + FIRST_SHARE_MATCHES)

    def newness(self, players: np.ndarray) -> np.ndarray:
        """Near 1 for one who has just come into a settled side from outside the data."""
        return self.is_late[players] / (1 + self.nineties[players] / NEWCOMER_NINETIES)

    def output(self, players: np.ndarray, roles: np.ndarray, day: int) -> np.ndarray:
        """Per 90, beyond what is usual in their role."""
        record = self.outputs[players] * self._fading(players, day, OUTPUT_HALF_LIVES)[..., None]
        return (record[..., 0] - self.usual_output(roles) * record[..., 1]) / (record[..., 1] + ORDINARY_NINETIES)

    def usual_output(self, roles: np.ndarray) -> np.ndarray:
        return (self.role_outputs[..., 0] / self.role_outputs[..., 1].clip(1e-9))[roles]

    def on_off(self, players: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How the side did against expectation with each player, less without, shrunk; and the share that is kept."""
        on, off = self.on[players], self.off[players]
        time_on, time_off = on[..., 1] + 1e-6, np.maximum(off[..., 1], 0) + 1e-6
        kept = OWN_SPREADS**2 / (CONTRAST_WIDENING * OWN_SPREADS**2 + self.noise * (1 / time_on + 1 / time_off))
        return kept * (on[..., 0] / time_on - off[..., 0] / time_off), kept

    def own_spread(self, players: np.ndarray) -> float:
        """How widely players differ beyond their signs: the default, or more if their on/off contrasts show it.

        Squared contrasts are regressed on their noise, which leaves the part that no amount of play would remove.
        Any excess over the default is shrunk by its own standard error.
        """
        on, off = self.on[players, 0], self.off[players, 0]
        on, off = (each[np.minimum(on[:, 1], off[:, 1]) > 2] for each in (on, off))
        if len(on) < FEWEST_CONTRASTS:
            return float(OWN_SPREADS[0])
        noise = 1 / on[:, 1] + 1 / off[:, 1]
        squares, terms = (
            (on[:, 0] / on[:, 1] - off[:, 0] / off[:, 1]) ** 2 / noise,
            np.column_stack([1 / noise, np.ones(len(on))]),
        )
        to_variance = np.linalg.pinv(terms)[0] / CONTRAST_WIDENING
        excess, error = to_variance @ squares - OWN_SPREADS[0] ** 2, np.linalg.norm(to_variance) * squares.std()
        return float(np.sqrt(OWN_SPREADS[0] ** 2 + (excess - error**2 / excess if excess > error else 0)))

    def record(self, spells: Spells, day: int, surprises: np.ndarray, clubs: np.ndarray, totals: np.ndarray) -> None:
        """One day's matches. `surprises` is by spell and `totals` by each of the `clubs`, both shaped like `on`."""
        players, elapsed = spells.player, day - self.last_day[spells.player]
        self.outputs[players] *= self._fading(players, day, OUTPUT_HALF_LIVES)[..., None]
        self.outputs[players] += (outputs := np.stack([spells.outputs, spells.exposures], axis=-1))
        self.time_in_place[players] *= 0.5 ** (elapsed / OUTPUT_HALF_LIVES[0])[:, None]
        self.time_in_place[players, spells.place] += spells.nineties
        in_role = 1.0 * (self.roles(players) == np.arange(len(PLACES))[:, None])
        self.role_outputs += (in_role @ outputs.reshape(len(players), -1)).reshape(self.role_outputs.shape)
        self.role_outputs /= np.maximum(self.role_outputs[..., 1:] / ROLE_MEMORY_NINETIES, 1)
        for former in (self.former_club, self.of_former_league):
            former[players] *= 0.5 ** (spells.nineties / FORMER_HALF_LIFE_NINETIES)
        self.club_totals[clubs] += totals
        is_own = self.club[players] == spells.club
        self._record_for_club(spells.take(is_own), day, surprises[is_own])
        self.club_matches[clubs] += 1
        self.nineties[players] += spells.nineties
        self.last_day[players] = day

    def _record_for_club(self, spells: Spells, day: int, surprises: np.ndarray) -> None:
        players, totals = spells.player, self.club_totals[spells.club]
        fading = self._fading(players, day, ON_OFF_HALF_LIVES)[..., None]
        self.on[players] = fading * self.on[players] + surprises
        self.off[players] = fading * self.off[players] + totals - self.club_totals_seen[players] - surprises
        shares = self._shares_now(players) * SHARE_KEPT[:, None]
        shares[..., 0] += np.minimum(spells.nineties, 1)[:, None]
        shares[..., 1] += 1
        self.shares[players], self.club_totals_seen[players] = shares, totals
        self.club_matches_seen[players] = self.club_matches[spells.club] + 1

    def _shares_now(self, players: np.ndarray) -> np.ndarray:
        missed = self.club_matches[self.club[players]] - self.club_matches_seen[players]
        kept = SHARE_KEPT ** np.minimum(np.maximum(missed, 0)[:, None], LONGEST_ABSENCE)
        shares = self.shares[players] * kept[..., None]
        shares[..., 1] += (1 - kept) / (1 - SHARE_KEPT)
        return shares

    def _fading(self, players: np.ndarray, day: int, half_lives: np.ndarray) -> np.ndarray:
        return 0.5 ** ((day - self.last_day[players, None]) / half_lives)
