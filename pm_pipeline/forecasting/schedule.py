"""What is left of a league's season: as listed, or else as a round robin implies."""

import datetime as dt
from collections import Counter
from itertools import permutations
from typing import NamedTuple

import polars as pl

from pm_pipeline.feeds.schema import IS_PLAYED

CLUBS = ["home_team_id", "away_team_id"]
FEWEST_CLUBS, MOST_CLUBS = 3, 24  # of a round robin
PLAY_OFFS = 0.04  # the share of a season's matches that may fall outside its round robin
WHOLE_SEASON, LONGEST_PAUSE = dt.timedelta(days=200), dt.timedelta(days=120)
OVER = "The season is over."


class Rest(NamedTuple):
    note: str
    fixtures: pl.DataFrame | None = None  # None if the season is not to be simulated


def rest_of_season(matches: pl.DataFrame, previous: pl.DataFrame, today: dt.date) -> Rest:
    """`matches` are the season's, played or listed, in order. `previous` are the played ones of the season before."""
    listed, played = matches.filter(~IS_PLAYED).select(*CLUBS, "is_neutral"), matches.filter(IS_PLAYED)
    meetings, games = Counter(matches.select(CLUBS).rows()), _games(matches)
    is_known = previous.height > 0 and previous["date"].sort()[-1] - previous["date"].sort()[0] > WHOLE_SEASON
    legs = _legs(previous) if is_known else 1
    if listed.is_empty() and today - played["date"].sort()[-1] > LONGEST_PAUSE:
        return Rest(OVER)
    if (
        played.height
        and "-" in (season := played["season"][0])
        and played["date"].sort()[0] >= dt.date(int(season[:4]), 11, 1)
    ):
        return Rest("The data begins in the middle of the season, so the table is not known.")
    if legs and FEWEST_CLUBS <= len(games) <= MOST_CLUBS and _surplus(meetings, legs) <= PLAY_OFFS * matches.height:
        if min(games.values()) < 2 and len(games) != len(_games(previous)):
            return Rest("Too few matches are played or listed to know all its clubs.")
        unlisted = [pair for leg in range(legs) for pair in permutations(sorted(games), 2) if meetings[pair] <= leg]
        inferred = pl.DataFrame(unlisted, dict.fromkeys(CLUBS, pl.String), orient="row").with_columns(is_neutral=False)
        if not unlisted and (listed.is_empty() or _surplus(Counter(played.select(CLUBS).rows()), legs)):
            return Rest(OVER)
        note = f"{listed.height:,} of the remaining matches are listed"
        note += f", and {len(unlisted):,} are inferred from a round robin, at home and away" * bool(unlisted)
        return Rest(note + ".", pl.concat([listed, inferred.sample(fraction=1, shuffle=True, seed=0)]))
    usual = max(_games(previous).values()) if is_known else 0
    if listed.height and len(set(games.values())) == 1:
        more = f" Last season, some clubs played {usual}: no later stage is simulated." * (usual > max(games.values()))
        return Rest(
            f"It is no round robin: the table is that after each club's {max(games.values())} listed matches.{more}",
            listed,
        )
    return Rest(
        "Its format is not a plain round robin, and its fixtures are not all listed, so it cannot be simulated."
    )


def _games(matches: pl.DataFrame) -> Counter[str]:
    return Counter([*matches["home_team_id"], *matches["away_team_id"]])


def _surplus(meetings: Counter[tuple[str, ...]], legs: int) -> int:
    return sum(max(count - legs, 0) for count in meetings.values())


def _legs(season: pl.DataFrame) -> int | None:
    """How often each club was at home to each other. None unless it was a round robin, whole or cut short."""
    regulars = [club for club, games in _games(season).items() if games > 4]  # a play-off brings in others
    meetings = Counter(pair for pair in season.select(CLUBS).rows() if set(pair) <= set(regulars))
    for legs in (1, 2):
        whole = legs * len(regulars) * (len(regulars) - 1)
        if (
            _surplus(meetings, legs) <= PLAY_OFFS * season.height
            and meetings.total() >= (0.7 if legs == 1 else 0.95) * whole
        ):
            return legs
    return None
