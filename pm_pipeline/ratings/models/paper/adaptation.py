"""The paper's league term: the leagues to which a player is adapted on the day of a match."""

import numpy as np

from pm_pipeline.compiled import compiled

GAMES_THIS_SEASON = 6
LOOK_BACK_DAYS = 548  # 18 months


def adapted_leagues(
    player: np.ndarray,
    match: np.ndarray,
    day: np.ndarray,
    league: np.ndarray,
    season: np.ndarray,
    is_league: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of an appearance and a league. The first two arrays are by appearance, and the rest by match.

    They are adapted after six games in the league's current season, or if they have played more games in it
    than in any other league over 18 months. Only earlier days count.
    """
    order = np.argsort(player, kind="stable")
    played = match[order]
    ends = _season_ends(day, league, season)
    rows, leagues = _walk(player[order], day[played], np.where(is_league, league, -1)[played], ends[played])
    return order[rows], leagues


def _season_ends(day: np.ndarray, league: np.ndarray, season: np.ndarray) -> np.ndarray:
    """For each match, the day on which its league's next season begins."""
    firsts = np.unique(season)  # a season is numbered by its first match
    ends, next_start = np.empty(len(day), dtype=np.int64), {}  # type: ignore[var-annotated]
    for first in firsts[::-1]:
        ends[first] = next_start.get(league[first], np.iinfo(np.int64).max)
        next_start[league[first]] = day[first]
    return ends[season]


@compiled
def _walk(player: np.ndarray, day: np.ndarray, league: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    games, this_season = np.zeros(league.max() + 2, np.int64), np.zeros(league.max() + 2, np.int64)
    seen = np.empty_like(games)
    rows, leagues = [], []
    for now in range(len(player)):
        earlier, count, most, is_tied = now - 1, 0, 0, False
        while earlier >= 0 and player[earlier] == player[now] and day[now] - day[earlier] <= LOOK_BACK_DAYS:
            if league[earlier] >= 0 and day[earlier] < day[now]:
                if games[league[earlier]] == 0:
                    seen[count] = league[earlier]
                    count += 1
                games[league[earlier]] += 1
                this_season[league[earlier]] += day[now] < ends[earlier]
            earlier -= 1
        for each in seen[:count]:
            if games[each] >= most:
                most, is_tied = games[each], games[each] == most
        for each in seen[:count]:
            if this_season[each] >= GAMES_THIS_SEASON or (games[each] == most and not is_tied):
                rows.append(now)
                leagues.append(each)
            games[each] = this_season[each] = 0
    return np.array(rows, dtype=np.int64), np.array(leagues, dtype=np.int64)
