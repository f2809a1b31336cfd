"""One made-up cup tie that holds every awkward thing that a match can, and its plain tables.

Home players are 101 to 115 and away players 201 to 215; the first eleven of each start.
"""

from typing import NamedTuple

PERIOD_SECONDS = {1: 47 * 60, 2: 49 * 60, 3: 16 * 60, 4: 16 * 60}
PERIOD_START = {1: 0, 2: 45, 3: 90, 4: 105, 5: 120}
TEAMS = {"home": (1, "Simulated Rovers"), "away": (2, "Simulated Athletic")}


class Play(NamedTuple):
    period: int
    second: int
    what: str
    player: int
    entrant: int | None = None

    @property
    def side(self):
        return "home" if self.player < 200 else "away"

    @property
    def clock(self):
        return divmod(60 * PERIOD_START[self.period] + self.second, 60)

    @property
    def report_minute(self):
        minute, end = self.clock[0] + 1, PERIOD_START.get(self.period + 1)
        return str(minute) if minute <= end else f"{end}+{minute - end}"


PLAYS = [
    Play(1, 620, "goal", 109),
    Play(1, 1200, "cancelled_goal", 209),
    Play(1, 2770, "own_goal", 103),  # 46:10, in stoppage time
    Play(2, 0, "substitution", 102, 112),
    Play(2, 90, "header", 210),  # 46:30, for the second time
    Play(2, 600, "red_card", 215),  # on the bench
    Play(2, 720, "treatment", 205),
    Play(2, 930, "substitution", 209, 212),
    Play(2, 930, "substitution", 210, 213),
    Play(2, 1530, "second_yellow", 204),
    Play(2, 2130, "injured", 107),
    Play(3, 330, "goal", 110),
    Play(4, 630, "penalty_goal", 212),
    Play(5, 60, "penalty_goal", 111),
    Play(5, 120, "penalty_goal", 110),
]


def squad(side):
    first = 101 if side == "home" else 201
    return [(player, player < first + 11) for player in range(first, first + 15)]


def name_of(player):
    return f"Simulated Müller {player}"


def plain_tables():
    """As rows under a header."""
    kinds = {
        "penalty_goal": "goal",
        "second_yellow": "red_card",
        "injured": "substitution",
        "cancelled_goal": "var_review",
    }
    shots = {"goal": ("open_play", "true"), "header": ("header", "false"), "penalty_goal": ("penalty", "true")}
    played = [play for play in PLAYS if play.period < 5]
    return {
        "matches": [
            ["match_id", "league", "season", "date", "home_team", "away_team", "home_goals", "away_goals", "kind"],
            ["007", "Simulated Cup", "2023-24", "2024-03-02", TEAMS["home"][1], TEAMS["away"][1], "2", "2", "cup"],
            ["008", "Simulated Cup", "2023-24", "2024-03-23", TEAMS["away"][1], TEAMS["home"][1], "", "", "cup"],
        ],
        "lineups": [["match_id", "side", "player_id", "player_name", "starter", "position"]]
        + [
            ["007", side, str(player), name_of(player), str(starts).lower(), "GK" if player % 100 == 1 else "MF"]
            for side in TEAMS
            for player, starts in squad(side)
        ],
        "events": [["match_id", "minute", "side", "type", "player_id", "player_in_id"]]
        + [
            ["007", p.report_minute, p.side, kinds.get(p.what, p.what), str(p.player), str(p.entrant or "")]
            for p in played
        ],
        "shots": [["match_id", "minute", "side", "x", "y", "type", "goal", "player_id"]]
        + [
            ["007", p.report_minute, p.side, "0.9", "0.45", *shots[p.what], str(p.player)]
            for p in played
            if p.what in shots
        ],
    }
