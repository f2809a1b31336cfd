"""The canonical tables that every provider's files become."""

import html
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields

import polars as pl

from pm_pipeline.table import BOOL, DATE, FLOAT, INT, TEXT, Column, Frames, Table

SIDES = ("home", "away")
OTHER_SIDE = dict(zip(SIDES, reversed(SIDES), strict=True))
TEAM_SIZE = 11
POSITIONS = ("GK", "DF", "MF", "FW")
SHOT_TYPES = ("open_play", "header", "free_kick", "penalty")
SITUATIONS = ("open_play", "counter", "corner", "set_piece")
LAST_ACTIONS = ("pass", "cross", "through_ball", "high_ball", "dribble", "duel", "rebound", "recovery", "other")
PERIOD_MINUTES = {1: 45, 2: 45, 3: 15, 4: 15}
PERIOD_START_MINUTE = {1: 0, 2: 45, 3: 90, 4: 105}
PERIOD_END_MINUTE = {period: start + PERIOD_MINUTES[period] for period, start in PERIOD_START_MINUTE.items()}
SHOOT_OUT = 5  # as a period
MAX_STOPPAGE_MINUTES = 60
UNKNOWN_PLAYER = "unknown-player-"
REJECTED, NO_XG, REPAIRED = "rejected", "no xG", "repaired"
PARTS = ("lineups", "events", "shots")
NAME_COLUMNS = ("name", "full_name", "home_team", "away_team")
FILE_COLUMNS = "^.*_file$"  # where a row was read is no part of its content

MATCH_ID: Column = (TEXT, "The match, prefixed with its feed")
PLAYER_ID: Column = (TEXT, "The player, prefixed with the feed")
TEAM_ID: Column = (TEXT, "The club, prefixed with its feed")
TEAM: Column = (TEXT, "The club's name")
SIDE: Column = (TEXT, "home or away: the side that the player plays for")
LEAGUE: Column = (TEXT, "The league or cup")
SEASON: Column = (TEXT, "As in 2017-18 or 2024")
SOURCE_FILE: Column = (TEXT, "The file that lists the match")
POSITION: Column = (TEXT, "GK, DF, MF or FW, or a finer code such as CB")
CLOCK: dict[str, Column] = {
    "period": (INT, "1 and 2 are the halves, 3 and 4 extra time"),
    "second": (FLOAT, "Seconds since the period's kick-off"),
}

MATCHES = Table(
    "matches",
    "One row per accepted match",
    {
        "match_id": MATCH_ID,
        "league": LEAGUE,
        "season": SEASON,
        "date": (DATE, "The day of the match"),
        "home_team": (TEXT, "The home club's name"),
        "away_team": (TEXT, "The away club's name"),
        "home_goals": (INT, "Home score, with extra time and without a shoot-out"),
        "away_goals": (INT, "Away score, with extra time and without a shoot-out"),
        "home_team_id": (TEXT, "The home club, prefixed with its feed"),
        "away_team_id": (TEXT, "The away club, prefixed with its feed"),
        "kind": (TEXT, "league, cup or international"),
        "is_neutral": (BOOL, "Played on neutral ground"),
        "is_simulated": (BOOL, "Made by the simulator: no real player took part"),
        "source_file": SOURCE_FILE,
    },
)
LISTED_MATCHES = Table(
    "listed_matches",
    "One row per match that a feed lists. One without a score is waiting to be played or delivered",
    {
        **MATCHES.columns,
        **{f"{part}_file": (TEXT, f"The file that has its {part}, if that is another") for part in PARTS},
    },
)
FINDINGS = Table(
    "findings",
    "One row per thing that is wrong with a match",
    {
        "match_id": MATCH_ID,
        "outcome": (TEXT, f"{REJECTED}; {NO_XG}: its shots are left out; or {REPAIRED}"),
        "source_file": (TEXT, "The file at fault"),
        "reason": (TEXT, "What is wrong"),
    },
)
PERIODS = Table(
    "periods",
    "One row per period played",
    {"match_id": MATCH_ID, "period": CLOCK["period"], "seconds": (FLOAT, "Its length, with stoppage time")},
)
LINEUPS = Table(
    "lineups",
    "One row per player named for a match",
    {
        "match_id": MATCH_ID,
        "side": SIDE,
        "player_id": PLAYER_ID,
        "name": (TEXT, "Their name in this line-up, if the feed repeats it"),
        "is_starter": (BOOL, "In the starting eleven"),
        "position": POSITION,
    },
)
EVENTS = Table(
    "events",
    "One row per goal or change of players",
    {
        "match_id": MATCH_ID,
        **CLOCK,
        "side": SIDE,
        "type": (TEXT, "goal, own_goal, red_card, retired, off or on; a substitution is an off and an on"),
        "player_id": PLAYER_ID,
    },
)
TOUCHES_KEPT = 5  # at each end of their match
TOUCHES = Table(
    "touches",
    "One row for each of a player's first and last few actions in a match, if the feed lists every action",
    {"match_id": MATCH_ID, **CLOCK, "side": SIDE, "player_id": PLAYER_ID},
)
SHOTS = Table(
    "shots",
    "One row per shot outside a shoot-out",
    {
        "match_id": MATCH_ID,
        **CLOCK,
        "side": SIDE,
        "player_id": (TEXT, "The shooter"),
        "assist_player_id": (TEXT, "Who made the chance"),
        "x": (FLOAT, "Along the pitch, from 0 to 1 at the goal attacked"),
        "y": (FLOAT, "Across the pitch, from 0 to 1, with the goal at 0.5"),
        "shot_type": (TEXT, ", ".join(SHOT_TYPES)),
        "is_goal": (BOOL, "Scored"),
        "situation": (TEXT, ", ".join(SITUATIONS)),
        "last_action": (TEXT, ", ".join(LAST_ACTIONS)),
        "last_action_seconds": (FLOAT, "Time since the action before the shot"),
        "last_action_x": (FLOAT, "Where that action began, as x"),
        "last_action_y": (FLOAT, "Where that action began, as y"),
        "attack_speed": (FLOAT, "Pitch lengths gained in the ten seconds before the shot"),
        "is_big_chance": (BOOL, "The provider's big chance mark; NULL where the feed has none"),
        "provider_xg": (FLOAT, "The provider's own xG"),
    },
)
BUILDUP_COLUMNS = ("last_action_seconds", "last_action_x", "last_action_y", "attack_speed")  # of event feeds alone
PEOPLE = Table(
    "people",
    "One row per player that a feed describes",
    {
        "player_id": PLAYER_ID,
        "name": (TEXT, "The name that the player is known by"),
        "full_name": (TEXT, "Their full name, where the feed has one"),
        "birth_date": (DATE, "Date of birth"),
        "nationality": (TEXT, "Nationality, as the feed spells it"),
        "position": POSITION,
    },
)
ODDS_ROWS = Table(
    "odds_rows",
    "One row per bookmaker and match in an odds file",
    {
        "division": (TEXT, "The file's code for the league"),
        "date": (DATE, "The day of the match"),
        "home_team": (TEXT, "The file's name for the home club"),
        "away_team": (TEXT, "The file's name for the away club"),
        "home_goals": (INT, "Home score"),
        "away_goals": (INT, "Away score"),
        "bookmaker": (TEXT, "Who priced the match"),
        "home_odds": (FLOAT, "Decimal odds, with the margin"),
        "draw_odds": (FLOAT, "Decimal odds, with the margin"),
        "away_odds": (FLOAT, "Decimal odds, with the margin"),
    },
)
KEEPER_SKILLS = ("diving", "handling", "kicking", "positioning", "reflexes")
FIFA_ROWS = Table(
    "fifa_rows",
    "One row per player and edition of EA FIFA",
    {
        "fifa_id": (TEXT, "The player's id in the table, prefixed with fifa"),
        "edition": (INT, "18 for FIFA 18, which belongs to 2017-18"),
        "name": (TEXT, "Short name"),
        "full_name": (TEXT, "Long name"),
        "birth_date": (DATE, "Date of birth"),
        "nationality": (TEXT, "Nationality"),
        "club": (TEXT, "Their club in that edition"),
        "overall": (FLOAT, "Their overall rating, 0 to 100"),
        **{skill: (FLOAT, f"Goalkeeper {skill}, 0 to 100") for skill in KEEPER_SKILLS},
    },
)
VALUATIONS = Table(
    "valuations",
    "One row per player and dated market value",
    {"player_id": PLAYER_ID, "date": (DATE, "When the value was published"), "value_eur": (FLOAT, "In euros")},
)
LEAGUES = Table(
    "leagues",
    "One row per league whose country and tier are known",
    {"league": LEAGUE, "country": (TEXT, "Its country"), "tier": (INT, "1 is the top")},
)
PROFILES = Table(
    "profiles",
    "One row per player that a source describes apart from any match",
    {
        **PEOPLE.columns,
        "contract_end": (DATE, "When their contract ends"),
        "as_of": (DATE, "When the source was made, if it says. Their contract was not known before then"),
    },
)
MEMBERSHIPS = Table(
    "memberships",
    "One row per described player and past or present club. It serves only to tell players apart",
    {
        "player_id": PLAYER_ID,
        "team_id": (TEXT, "The club, prefixed with its feed"),
        "first": (DATE, "The day on which they joined it, if that is known"),
        "until": (DATE, "The last day on which they may have been there"),
    },
)
TRANSFERS = Table(
    "transfers",
    "One row per dated move of a player, or loan",
    {
        "player_id": PLAYER_ID,
        "date": (DATE, "The day of the move"),
        "from_team_id": (TEXT, "The club left, prefixed with its feed"),
        "to_team_id": (TEXT, "The club joined, prefixed with its feed"),
    },
)
MATCH_TABLES = (LISTED_MATCHES, PERIODS, LINEUPS, EVENTS, TOUCHES, SHOTS, FINDINGS, PEOPLE)
REFERENCE_TABLES = (ODDS_ROWS, FIFA_ROWS, VALUATIONS, LEAGUES, PROFILES, MEMBERSHIPS, TRANSFERS)

IS_PLAYED = pl.col("home_goals").is_not_null() & pl.col("away_goals").is_not_null()
PARTITION = pl.concat_str("league", "season", separator="/").alias("partition")


def feed_in(id_column: str) -> pl.Expr:
    return pl.col(id_column).str.split(":").list.first().alias("feed")


FEED = feed_in("match_id")


@dataclass(frozen=True)
class Feed:
    """What a reader returns: any of the canonical tables."""

    listed_matches: pl.DataFrame = field(default_factory=LISTED_MATCHES.from_rows)
    periods: pl.DataFrame = field(default_factory=PERIODS.from_rows)
    lineups: pl.DataFrame = field(default_factory=LINEUPS.from_rows)
    events: pl.DataFrame = field(default_factory=EVENTS.from_rows)
    touches: pl.DataFrame = field(default_factory=TOUCHES.from_rows)
    shots: pl.DataFrame = field(default_factory=SHOTS.from_rows)
    findings: pl.DataFrame = field(default_factory=FINDINGS.from_rows)
    people: pl.DataFrame = field(default_factory=PEOPLE.from_rows)
    odds_rows: pl.DataFrame = field(default_factory=ODDS_ROWS.from_rows)
    fifa_rows: pl.DataFrame = field(default_factory=FIFA_ROWS.from_rows)
    valuations: pl.DataFrame = field(default_factory=VALUATIONS.from_rows)
    leagues: pl.DataFrame = field(default_factory=LEAGUES.from_rows)
    profiles: pl.DataFrame = field(default_factory=PROFILES.from_rows)
    memberships: pl.DataFrame = field(default_factory=MEMBERSHIPS.from_rows)
    transfers: pl.DataFrame = field(default_factory=TRANSFERS.from_rows)
    notes: tuple[str, ...] = ()

    def frames(self) -> Frames:
        return {each.name: getattr(self, each.name) for each in fields(self) if each.name != "notes"}

    @classmethod
    def of(cls, frames: Frames, notes: Iterable[str] = ()) -> "Feed":
        tables = {table.name: table for table in MATCH_TABLES + REFERENCE_TABLES}
        return cls(**{name: tables[name].conform(frame) for name, frame in frames.items()}, notes=tuple(notes))

    def with_id_prefix(self, feed_name: str) -> "Feed":
        ids = pl.selectors.ends_with("_id")
        prefixed = {
            name: frame.with_columns((f"{feed_name}:" + ids.as_expr()).name.keep())
            for name, frame in self.frames().items()
            if frame.height
        }
        return Feed.of(prefixed, self.notes)

    def with_plain_names(self) -> "Feed":
        """Names that passed through a web page can still hold an entity, such as `&#263;` for `ć`."""
        plain = {}
        for table, rows in self.frames().items():
            for column in (rows[name] for name in NAME_COLUMNS if name in rows and rows.height):
                escaped = column.filter(column.str.contains(r"&#?\w+;")).unique()
                rows = (
                    rows.with_columns(column.replace(escaped, list(map(html.unescape, escaped))))
                    if len(escaped)
                    else rows
                )
            plain[table] = rows
        return Feed.of(plain, self.notes)

    def by_partition(self) -> Iterator[tuple[str, "Feed"]]:
        """The match tables of each league and season, with only the people who are named in it."""
        keys = self.listed_matches.select("match_id", PARTITION).unique("match_id", keep="first")
        parts = {
            table.name: getattr(self, table.name)
            .join(keys, on="match_id", maintain_order="left")
            .partition_by("partition", as_dict=True)
            for table in MATCH_TABLES
            if table is not PEOPLE and getattr(self, table.name).height
        }
        for key in sorted(parts.get("listed_matches", ())):
            frames = {name: by_key[key] for name, by_key in parts.items() if key in by_key}
            named = pl.concat(
                frames.get(table.name, table.from_rows()).select("player_id") for table in (LINEUPS, EVENTS)
            )
            yield key[0], Feed.of(frames | {"people": self.people.join(named, on="player_id", how="semi")})


def sides_of(matches: pl.DataFrame) -> pl.DataFrame:
    """One row per match and side, with the club."""
    return pl.concat(
        matches.select(
            "match_id", "date", "league", "season", "kind",
            side=pl.lit(side), team_id=f"{side}_team_id", team=f"{side}_team",
        )
        for side in SIDES
    )  # fmt: skip
