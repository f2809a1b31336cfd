"""Market values and FIFA's ratings as they stood before each day, against the others in the same role."""

import numpy as np
import polars as pl

from pm_pipeline.compiled import Record, Records, inner, records
from pm_pipeline.feeds.schema import TEAM_SIZE
from pm_pipeline.ratings.design.timeline import Timeline
from pm_pipeline.ratings.models.impact.careers import fading
from pm_pipeline.ratings.models.impact.signs import OPINIONS
from pm_pipeline.ratings.models.impact.state import State

KINDS = len(OPINIONS)
VALUE, FIFA = range(KINDS)
ROLE_MEMORY = 1500  # starts
CLUB_PACE = 0.2  # how far one eleven moves its club's mean
STALE_HALF_LIFE_DAYS = 730


def published_opinions(timeline: Timeline) -> Records:
    """Each one's `day`, `player`, `kind` and `score`, in that order."""
    outside, numbers = timeline.outside, timeline.player_ids.to_frame("player_id").with_row_index("player")
    kinds = {
        VALUE: outside.valuations.with_columns(score=pl.col("value_eur").log()),
        FIFA: outside.fifa_ratings.rename({"overall": "score"}),
    }
    rows = pl.concat(
        each.join(numbers, on="player_id").select(
            day=pl.col("date").cast(pl.Int64), player="player", kind=pl.lit(kind), score="score"
        )
        for kind, each in kinds.items()
    )
    return records(**{column.name: column.to_numpy() for column in rows.sort(pl.all())})


@inner
def read_before(state: State, published: np.ndarray, first: int, day: int) -> int:
    """From row `first` on. It returns the first row that is left unread."""
    while first < len(published) and published[first].day < day:
        news = published[first]
        player = state.players[news.player]
        player.opinions[news.kind], player.opinion_days[news.kind] = news.score, news.day
        first += 1
    return first


@inner
def opinion(player: Record, role: Record, club: Record, kind: int, day: int) -> float:
    """A player with none is taken to be like their team-mates, and so more and more is one with an old one."""
    if not club.has_opinions[kind]:
        return 0.0
    usual, own = club.usual_opinions[kind], player.opinions[kind] - role.usual_opinions[kind]
    if np.isnan(own):
        return usual
    return usual + fading(day - player.opinion_days[kind], STALE_HALF_LIFE_DAYS) * (own - usual)


@inner
def cover(state: State, club: Record, starters: np.ndarray) -> None:
    """Begin on a club at its first eleven of whom most have an opinion."""
    for kind in range(KINDS):
        count, total = 0, 0.0
        for at in range(0 if club.has_opinions[kind] else len(starters)):
            own = _over_role(state, state.players[starters[at].player], kind)
            if not np.isnan(own):
                count, total = count + 1, total + own
        if count > TEAM_SIZE / 2:
            club.has_opinions[kind], club.usual_opinions[kind] = True, total / count


@inner
def note_eleven(state: State, club: Record, starters: np.ndarray, day: int) -> None:
    for kind in range(KINDS):
        total = 0.0
        for at in range(len(starters)):
            player = state.players[starters[at].player]
            role = state.roles[player.last_role]
            total += opinion(player, role, club, kind, day)
            own = _over_role(state, player, kind)
            if not np.isnan(own):
                role.starts[kind] += 1
                role.opinions_today[kind] += own
        club.usual_opinions[kind] += CLUB_PACE * (total / TEAM_SIZE - club.usual_opinions[kind])


@inner
def close_day(role: Record) -> None:
    """Once all the day's elevens are noted."""
    for kind in range(KINDS):
        role.usual_opinions[kind] += role.opinions_today[kind] / role.starts[kind]
        role.opinions_today[kind], role.starts[kind] = 0.0, min(role.starts[kind], ROLE_MEMORY)


@inner
def _over_role(state: State, player: Record, kind: int) -> float:
    return player.opinions[kind] - state.roles[player.last_role].usual_opinions[kind]
