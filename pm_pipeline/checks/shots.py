"""Whether a match's shots can be all of its shots, and its own.

Each limit lies beyond the most extreme of 17,000 real matches, among which a side has gone without a shot a dozen
times, and a scoring shot is now and then an own goal in the events.
"""

from dataclasses import replace

import polars as pl

from pm_pipeline.checks.findings import findings, when
from pm_pipeline.checks.score import count_by_side
from pm_pipeline.feeds.schema import NO_XG, PERIOD_START_MINUTE, REPAIRED, SIDES, Feed

MINUTE = pl.col("period").replace_strict(PERIOD_START_MINUTE) + pl.col("second") / 60
EDGE = 0.05  # of the pitch, beyond its lines
FEWEST_TO_JUDGE_BY = 4  # shots
FEWEST_USUALLY, FEWEST_EVER, FEWEST_IF_ONE_SIDED = 15, 5, 8
FEWEST_MATCHES = 10
MANY_TOUCHES = 100
MOST_GOALS_WITHOUT_A_MISS, MOST_MATCHES_WITHOUT_A_MISS = 2, 3
HALF_TIME, LATEST_STOPPAGE = 45, 50  # feeds write first-half stoppage time as minutes 46 and up
UNLIKELY = 1e-6
# Of a league-season's shots, once there are enough to tell: real shares are about 0.11 and 0.2.
FEWEST_IN_A_SEASON, MOST_SCORED, FEWEST_LATE = 100, 0.25, 0.05
LAST_QUARTER = 75


def turn_toward_goal(feed: Feed) -> tuple[Feed, pl.DataFrame]:
    """If nearly all of a side's shots in a period come from its own half, the pitch was drawn the other way round."""
    is_far, spell = pl.col("x") < 0.5, ("match_id", "side", "period")
    is_mirrored = (is_far & (is_far.sum() >= 2).over(spell) & (is_far.mean() > 0.75).over(spell)).fill_null(False)
    place = pl.col("x", "y", "last_action_x", "last_action_y")
    turned = feed.shots.with_columns(
        pl.when(is_mirrored).then(1 - place).otherwise(place).name.keep(),
        pl.col("attack_speed") * pl.when(is_mirrored).then(-1).otherwise(1),
    )
    reason = pl.format(
        "the {} side's shots in period {} go toward its own goal, and are turned round", "side", "period"
    )
    return replace(feed, shots=turned), findings(
        feed.shots.filter(is_mirrored), feed.listed_matches, REPAIRED, reason, "shots"
    )


def doubtful_shots(feed: Feed) -> pl.DataFrame:
    if feed.shots.is_empty():
        return findings(feed.shots, feed.listed_matches, NO_XG, pl.lit(""))
    facts = _facts(feed)
    # A feed that lists every action has left no shot out, however few there are, unless all are goals.
    is_vouched_for = (pl.col("touches") > 0) & (
        (pl.col("scored") < pl.col("shots")) | (pl.col("touches") < MANY_TOUCHES)
    )
    reason = pl.coalesce(*_not_its_own(), pl.when(~is_vouched_for).then(pl.coalesce(_incomplete())))
    return findings(facts, feed.listed_matches, NO_XG, reason, "shots")


def _facts(feed: Feed) -> pl.DataFrame:
    """One row for each match that has shots."""
    goals = feed.events.filter(type="goal").with_columns(minute=MINUTE)
    sides = feed.lineups.select("match_id", "player_id", his_side="side").unique(["match_id", "player_id"], keep="none")
    shots = feed.shots.with_columns(minute=MINUTE).join(sides, on=["match_id", "player_id"], how="left")
    minute = pl.col("minute")
    facts = shots.group_by("match_id").agg(
        shots=pl.len(),
        first=minute.min(),
        last=minute.max(),
        late=(minute >= LAST_QUARTER).sum(),
        off_pitch=pl.any_horizontal(~pl.col("x", "y").is_between(-EDGE, 1 + EDGE).fill_null(False)).sum(),
        repeated=pl.len() - pl.struct("period", "second", "side", "x", "y", "player_id").n_unique(),
        named=pl.col("his_side").count(),
        misplaced=(pl.col("side") != pl.col("his_side")).sum(),
        kicks=((pl.col("shot_type") == "penalty") & (minute >= 89) & (minute >= minute.max() - 10)).sum(),
    )
    scored = shots.filter("is_goal")
    near = (
        scored.with_row_index()
        .join(goals, on="match_id", suffix="_goal")
        .filter((minute - pl.col("minute_goal")).abs() <= 2)
    )
    crossed = near.filter((pl.col("side") != pl.col("side_goal")).all().over("index")).group_by("match_id")
    for rows, name in ((shots, "shots"), (scored, "scored"), (goals, "goals")):
        facts = count_by_side(facts, rows, name)
    return (
        facts.join(crossed.agg(crossed=pl.col("index").n_unique()), on="match_id", how="left")
        .join(
            goals.group_by("match_id").agg(first_goal=minute.min(), last_goal=minute.max()), on="match_id", how="left"
        )
        .join(feed.listed_matches.select("match_id", "league", "season"), on="match_id")
        .join(feed.touches.group_by("match_id").len("touches"), on="match_id", how="left")
        .with_columns(
            pl.col("touches").fill_null(0),
            scored=pl.col("home_scored") + pl.col("away_scored"),
        )
    )


def _not_its_own() -> list[pl.Expr]:
    misplaced, repeated = pl.col("misplaced"), pl.col("repeated")
    disagreement = sum((pl.col(f"{side}_scored") - pl.col(f"{side}_goals")).abs() for side in SIDES)
    return [
        when(pl.col("off_pitch") > 0, "a shot is taken from off the pitch"),
        when((repeated >= 2) & (repeated >= pl.col("shots") / 10), "{} of its {} shots are repeats", repeated, "shots"),
        when(pl.col("kicks") >= 3, "its shots end in {} penalties, as if with a shoot-out", "kicks"),
        when(
            ((misplaced >= 2) & (misplaced >= pl.col("named") / 3)) | (pl.col("crossed") >= 2),
            "its shots are written under the wrong sides",
        ),
        when(
            pl.lit(0) + disagreement >= 2,
            "its scoring shots make it {}-{}, but its goals {}-{}",
            *("home_scored", "away_scored", "home_goals", "away_goals"),
        ),
    ]


def _incomplete() -> list[pl.Expr]:
    def in_season(value: pl.Expr) -> pl.Expr:
        return value.over("league", "season")

    shots, first, last = pl.col("shots"), pl.col("first"), pl.col("last")
    is_enough, all_shots = shots >= FEWEST_TO_JUDGE_BY, in_season(shots.sum())
    is_one_sided = pl.min_horizontal("home_shots", "away_shots") == 0
    one_sided, matches = in_season(is_one_sided.sum()), in_season(pl.len())
    is_a_rout = (shots >= FEWEST_IF_ONE_SIDED) & (matches >= FEWEST_MATCHES) & (one_sided <= 1 + matches / 50)
    scored_unseen = pl.any_horizontal((pl.col(f"{side}_shots") == 0) & (pl.col(f"{side}_goals") > 0) for side in SIDES)
    is_goal_missing = pl.col("scored") < pl.col("home_goals") + pl.col("away_goals")
    is_goal_outside = (pl.col("last_goal") > last + 5) | (pl.col("first_goal") < first - 5)
    missless_goals = pl.max_horizontal(
        pl.when(pl.col(f"{side}_shots") == pl.col(f"{side}_scored")).then(f"{side}_scored") for side in SIDES
    )
    is_common = in_season(missless_goals.count()) > MOST_MATCHES_WITHOUT_A_MISS + matches / 75
    ends_early = last < LAST_QUARTER
    early_ends = in_season(ends_early.sum())
    return [
        when(pl.col("scored") == shots, "its only shots are its goals"),
        when(
            scored_unseen | (is_one_sided & ~is_a_rout & ((shots > 2) | (one_sided > 2))),
            "only one side's shots are listed",
        ),
        when(
            (missless_goals > MOST_GOALS_WITHOUT_A_MISS) | (missless_goals.is_not_null() & is_common),
            "one side's only shots are its goals",
        ),
        when(is_enough & ((last < LATEST_STOPPAGE) | (first >= HALF_TIME)), "only one half's shots are listed"),
        when(
            (is_goal_missing & is_goal_outside)
            | (((last - first) / 94) ** shots.cast(pl.Int32) * shots < UNLIKELY).and_(is_enough)
            | (ends_early & (early_ends > 3 + matches / 5))
            | ((all_shots >= FEWEST_IN_A_SEASON) & (in_season(pl.col("late").sum()) < FEWEST_LATE * all_shots)),
            "its shots are cut off: they run only from minute {} to {}",
            *(each.ceil().cast(pl.Int32, strict=False) for each in (first, last)),
        ),
        when((shots < FEWEST_EVER) & (in_season(shots.median()) >= FEWEST_USUALLY), "only {} shots are listed", shots),
        when(
            (all_shots >= FEWEST_IN_A_SEASON) & (in_season(pl.col("scored").sum()) > MOST_SCORED * all_shots),
            "so many of the season's shots are goals that the others must be missing",
        ),
    ]
