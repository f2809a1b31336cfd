"""The state of the match when each shot was taken."""

import polars as pl


def describe_shots(shots: pl.DataFrame, goals: pl.DataFrame, appearances: pl.DataFrame) -> pl.DataFrame:
    """Add each shot's number, the shooting side's lead, and the keeper it faced. `shots` is in time order."""
    shots = shots.with_columns(
        pl.col("x", "y", "last_action_x", "last_action_y").fill_nan(None).clip(0, 1),
        pl.col("attack_speed").fill_nan(None).clip(-1, 1),
        pl.when(pl.col("provider_xg").is_between(0, 1)).then("provider_xg"),
        shot=pl.int_range(1, pl.len() + 1).over("match_id"),
    )
    sign = pl.when(pl.col("side") == "home").then(1).otherwise(-1)
    # From the shots themselves: a goal event stamped a minute before its own shot would give the outcome away.
    scores = pl.concat(
        frame.select("match_id", "elapsed", change=sign)
        for frame in (shots.filter("is_goal"), goals.filter("is_own_goal"))
    )
    running = (
        scores.group_by("match_id", "elapsed")
        .sum()
        .sort("match_id", "elapsed")
        .with_columns(home_lead=pl.col("change").cum_sum().over("match_id"))
    )
    keepers = appearances.filter(pl.col("position") == "GK").select(
        "match_id", "first_stint", "last_stint", keeper_side="side", keeper_id="player_id"
    )
    faced = (
        shots.select("match_id", "shot", "side", "stint")
        .join(keepers, on="match_id")
        .filter(pl.col("side") != pl.col("keeper_side"), pl.col("stint").is_between("first_stint", "last_stint"))
        .group_by("match_id", "shot")
        .agg(pl.col("keeper_id").min())
    )
    return (
        shots.join_asof(running, on="elapsed", by="match_id", allow_exact_matches=False, check_sortedness=False)
        .with_columns(lead=pl.col("home_lead").fill_null(0) * sign)
        .join(faced, on=["match_id", "shot"], how="left", maintain_order="left")
    )
