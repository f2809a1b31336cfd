"""What is known of each player from the matches so far. Older matches count for less."""

import numpy as np

from pm_pipeline.compiled import Record, inner
from pm_pipeline.feeds.positions import ROLES
from pm_pipeline.ratings.design.arrays import PLACES
from pm_pipeline.ratings.models.impact.signs import OUTPUTS

# A role says more than a line, and a line than nothing.
PLACE_WORTH = np.array([1.0 if place in ROLES else 0.1 if place else 1e-6 for place in PLACES])
# The share of the club's minutes, when fit and lately: what is kept of it each match, and the longest absence counted.
SHARE_KEPT, LONGEST_ABSENCE = np.array([0.975, 0.9]), np.array([2, 4])
FIRST_SHARE, FIRST_SHARE_MATCHES, SHARE_KEPT_ON_MOVING = 0.4, np.array([4, 1]), 0.5
# For each output: the half-life in days, and the nineties of an ordinary record that it is blended with.
OUTPUT_MEMORY = {"xg": (500, 10), "xg_set_up": (500, 12), "goals": (600, 30), "saves": (1200, 120)}
OUTPUT_HALF_LIVES, ORDINARY_NINETIES = np.array([OUTPUT_MEMORY[name] for name in OUTPUTS]).T.copy()
PLACE_HALF_LIFE, ROLE_MEMORY_NINETIES = 500, 3000
# Their side with them and without, on the pitch and in the prices.
ON_OFF_HALF_LIVES, OWN_SPREADS = np.array([900, 500]), np.array([0.063, 0.04])
CONTRAST_WIDENING = 2.2  # of a contrast's variance, which also holds the quality of those who replace them
FEWEST_CONTRASTS = 300
FORMER_HALF_LIFE_NINETIES, HARDLY_ARRIVED = 50, 0.8
SETTLED_CLUB_MATCHES, NEWCOMER_NINETIES = 8, 6


@inner
def fading(time: float, half_life: float) -> float:
    return np.exp2(-time / half_life)


@inner
def usual_role(player: Record, place_today: int) -> int:
    """So far. Today's place, unless it is -1, counts as one more match."""
    role, most = 0, -1.0
    for place in range(len(PLACE_WORTH)):
        time = (player.time_in_place[place] + (place == place_today)) * PLACE_WORTH[place]
        if time > most:
            role, most = place, time
    return role


@inner
def is_move(player: Record, spell: Record) -> bool:
    """A national team stands in only for a player whose club we have not seen."""
    return player.club != spell.club and not (spell.is_international and player.has_club)


@inner
def join(player: Record, spell: Record, clubs: np.ndarray, step_down: float) -> None:
    """`step_down` is how far the old club stands above the new."""
    club = clubs[spell.club]
    player.is_late |= player.club < 0 and club.matches >= SETTLED_CLUB_MATCHES
    if player.has_club:
        player.former_club += step_down
        left = clubs[player.club].league
        if left != club.league and player.of_former_league < HARDLY_ARRIVED:
            player.former_league, player.of_former_league = left, 1
    player.club, player.has_club, player.club_matches_seen = spell.club, not spell.is_international, club.matches
    for kind in range(2):
        player.played[kind] *= SHARE_KEPT_ON_MOVING
        player.available[kind] *= SHARE_KEPT_ON_MOVING
        for part in range(2):
            player.club_surprises_seen[kind, part] = club.surprises[kind, part]


@inner
def share_of_minutes(player: Record, club: Record, kind: int) -> float:
    played, available = _played_and_available(player, club, kind)
    return (played + FIRST_SHARE * FIRST_SHARE_MATCHES[kind]) / (available + FIRST_SHARE_MATCHES[kind])


@inner
def newness(player: Record) -> float:
    """Near 1 for one who has just come into a settled side from outside the data."""
    return player.is_late / (1 + player.nineties / NEWCOMER_NINETIES)


@inner
def usual_output(role: Record, kind: int) -> float:
    return role.outputs[kind] / max(role.exposures[kind], 1e-9)


@inner
def output(player: Record, role: Record, kind: int, day: int) -> float:
    """Per 90, beyond what is usual in their role."""
    kept = fading(day - player.last_day, OUTPUT_HALF_LIVES[kind])
    beyond = player.outputs[kind] - usual_output(role, kind) * player.exposures[kind]
    return kept * beyond / (kept * player.exposures[kind] + ORDINARY_NINETIES[kind])


@inner
def on_off(player: Record, kind: int, noise: float) -> tuple[float, float]:
    """How the side did against expectation with the player, less without, shrunk; and the share that is kept."""
    time_on, time_off = player.on[kind, 1] + 1e-6, max(player.off[kind, 1], 0.0) + 1e-6
    own = OWN_SPREADS[kind] ** 2
    kept = own / (CONTRAST_WIDENING * own + noise * (1 / time_on + 1 / time_off))
    return kept * (player.on[kind, 0] / time_on - player.off[kind, 0] / time_off), kept


def own_spread(on: np.ndarray, off: np.ndarray) -> float:
    """How widely players differ beyond their signs: the default, or more if their on/off contrasts show it.

    Squared contrasts are regressed on their noise, which leaves the part that no amount of play would remove.
    Any excess over the default is shrunk by its own standard error.
    """
    on, off = (each[np.minimum(on[:, 1], off[:, 1]) > 2] for each in (on, off))
    if len(on) < FEWEST_CONTRASTS:
        return float(OWN_SPREADS[0])
    noise = 1 / on[:, 1] + 1 / off[:, 1]
    squares = (on[:, 0] / on[:, 1] - off[:, 0] / off[:, 1]) ** 2 / noise
    to_variance = np.linalg.pinv(np.column_stack([1 / noise, np.ones(len(on))]))[0] / CONTRAST_WIDENING
    excess, error = to_variance @ squares - OWN_SPREADS[0] ** 2, np.linalg.norm(to_variance) * squares.std()
    return float(np.sqrt(OWN_SPREADS[0] ** 2 + (excess - error**2 / excess if excess > error else 0)))


@inner
def record_for_club(player: Record, club: Record, spell: Record, surprises: np.ndarray, day: int) -> None:
    """Call once the club's surprises include this match, and before its count of matches does."""
    for kind in range(2):
        kept = fading(day - player.last_day, ON_OFF_HALF_LIVES[kind])
        for part in range(2):
            without = club.surprises[kind, part] - player.club_surprises_seen[kind, part] - surprises[kind, part]
            player.on[kind, part] = kept * player.on[kind, part] + surprises[kind, part]
            player.off[kind, part] = kept * player.off[kind, part] + without
            player.club_surprises_seen[kind, part] = club.surprises[kind, part]
        played, available = _played_and_available(player, club, kind)
        player.played[kind] = played * SHARE_KEPT[kind] + min(spell.nineties, 1.0)
        player.available[kind] = available * SHARE_KEPT[kind] + 1
    player.club_matches_seen = club.matches + 1


@inner
def record_spell(player: Record, roles: np.ndarray, spell: Record, day: int) -> None:
    kept = fading(day - player.last_day, PLACE_HALF_LIFE)
    for place in range(len(PLACE_WORTH)):
        player.time_in_place[place] *= kept
    player.time_in_place[spell.place] += spell.nineties
    role = roles[usual_role(player, -1)]
    for kind in range(len(OUTPUT_HALF_LIVES)):
        kept, exposure = fading(day - player.last_day, OUTPUT_HALF_LIVES[kind]), spell.nineties * spell.counts[kind]
        player.outputs[kind] = kept * player.outputs[kind] + spell.outputs[kind]
        player.exposures[kind] = kept * player.exposures[kind] + exposure
        role.outputs[kind] += spell.outputs[kind]
        role.exposures[kind] += exposure
    kept = fading(spell.nineties, FORMER_HALF_LIFE_NINETIES)
    player.former_club *= kept
    player.of_former_league *= kept
    player.nineties += spell.nineties
    player.last_day = day


@inner
def forget_old_outputs(role: Record) -> None:
    for kind in range(len(OUTPUT_HALF_LIVES)):
        excess = max(role.exposures[kind] / ROLE_MEMORY_NINETIES, 1.0)
        role.outputs[kind] /= excess
        role.exposures[kind] /= excess


@inner
def _played_and_available(player: Record, club: Record, kind: int) -> tuple[float, float]:
    """With the club's matches since they last played."""
    played, available = player.played[kind], player.available[kind]
    for _ in range(min(int(club.matches - player.club_matches_seen), LONGEST_ABSENCE[kind])):
        played, available = played * SHARE_KEPT[kind], available * SHARE_KEPT[kind] + 1
    return played, available
