"""Which league each club is in, and what happens to the levels between one match day and the next."""

from pm_pipeline.compiled import Record, inner
from pm_pipeline.forecasting.clubs import PROMOTED_DOUBT, PROMOTED_KEPT
from pm_pipeline.ratings.models.impact.levels import observe_term, revert
from pm_pipeline.ratings.models.impact.opinions import FIFA, VALUE
from pm_pipeline.ratings.models.impact.state import State
from pm_pipeline.ratings.models.impact.terms import HOME_ADVANTAGE, PROMOTED, level_term
from pm_pipeline.spans import YEAR_DAYS

# Standard deviations in goals per 90, for a whole team. A pair is without outside opinions, and with them.
NEW_CLUB, NEW_CUP_CLUB = (0.5, 0.28), 0.8
SUMMER_DRIFT, HOME_DRIFT_PER_YEAR, LEAGUE_DRIFT_PER_YEAR = 0.1, 0.06, 0.04
LEAGUE_GIVEN_OPINIONS = 0.15
SUMMER_KEPT = (0.93, 0.9)  # of a club's level over its league's
BREAK_DAYS = 30


@inner
def let_time_pass(state: State, days: int) -> None:
    covariance, years = state.levels.covariance, days / YEAR_DAYS
    covariance[HOME_ADVANTAGE, HOME_ADVANTAGE] += years * HOME_DRIFT_PER_YEAR**2
    for competition in range(len(state.members)):
        term = level_term(state.levels, competition)
        covariance[term, term] += years * LEAGUE_DRIFT_PER_YEAR**2 * (state.members[competition] > 0)


@inner
def begins_season(club: Record, match: Record) -> bool:
    """A match in another competition, such as a play-off, begins none while the club's own goes on."""
    is_free = club.league == match.competition or match.day - club.last_day_in_season > BREAK_DAYS
    return club.league < 0 or (match.is_league and club.season != match.season and is_free)


@inner
def has_opinions(club: Record) -> bool:
    return club.has_opinions[VALUE] or club.has_opinions[FIFA]


@inner
def place_league(state: State, competition: int) -> None:
    """Opinions place a new league among the others, and leave little to its own level."""
    observe_term(state.levels, level_term(state.levels, competition), 0.0, LEAGUE_GIVEN_OPINIONS**2)


@inner
def begin_season(state: State, match: Record, side: int) -> None:
    number, is_promoted, levels = match.clubs[side], match.is_promoted[side], state.levels
    club = state.clubs[number]
    is_new, known = club.season < 0, int(has_opinions(club))
    kept = 0.0 if is_new else PROMOTED_KEPT if is_promoted else SUMMER_KEPT[known]
    in_a_league = PROMOTED_DOUBT if is_promoted else NEW_CLUB[known] if is_new else SUMMER_DRIFT
    revert(levels, number, kept, in_a_league if match.is_league else NEW_CUP_CLUB)
    # What is not kept comes from its league, or from the middle of the two if it has changed leagues.
    for league in (match.competition, match.competition if is_new or is_promoted else club.league):
        levels.loadings[number, level_term(levels, league)] += (1 - kept) / 2
    levels.loadings[number, PROMOTED] += (1 - kept) * is_promoted
    state.members[club.league] -= club.league >= 0
    state.members[match.competition] += 1
    club.league, club.season = match.competition, match.season if match.is_league else -1
