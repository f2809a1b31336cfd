"""Substitutions and cards, against who is seen to play."""

from dataclasses import replace
from typing import Any

import polars as pl

from pm_pipeline.checks.findings import findings
from pm_pipeline.checks.lineups import starters_of
from pm_pipeline.feeds.parsing.minutes import IS_GOAL
from pm_pipeline.feeds.schema import EVENTS, FINDINGS, REJECTED, REPAIRED, TOUCHES, UNKNOWN_PLAYER, Feed

PLAYER = ["match_id", "side", "player_id"]
FEWEST_TO_JUDGE_BY, SHARE_OF_A_RULE = 10, 0.6
PERIOD_STEP = 1e5  # seconds: far more than a period lasts
TIME = (pl.col("period") * PERIOD_STEP + pl.col("second")).alias("time")  # only runs forward


def put_cards_on_the_right_side(feed: Feed) -> tuple[Feed, pl.DataFrame]:
    """A red card is its player's, whichever side it is written under."""
    entrants = feed.events.filter(type="on").select(PLAYER)
    played = pl.concat([starters_of(feed), entrants]).unique()
    sides = played.filter(pl.len().over("match_id", "player_id") == 1).rename({"side": "his_side"})
    events = feed.events.join(sides, on=["match_id", "player_id"], how="left", maintain_order="left")
    is_wrong = (pl.col("type") == "red_card") & (pl.col("side") != pl.col("his_side"))
    reason = pl.format(
        "the red card of {} is written under the {} side, and is counted for the player's own", "player_id", "side"
    )
    mended = events.with_columns(side=pl.when(is_wrong).then("his_side").otherwise("side"))
    found = findings(events.filter(is_wrong), feed.listed_matches, REPAIRED, reason, "events")
    return replace(feed, events=EVENTS.conform(mended)), found


def name_missing_entrants(feed: Feed) -> tuple[Feed, pl.DataFrame]:
    """Where a substitution lacks its second half, the entrant is the one player who then plays without having come on.

    If there is no such player, an `off` was still a substitution, by somebody unknown. Who `retired` was not replaced.
    """
    kind = pl.col("type")
    gap = (kind.is_in(["off", "retired"]).sum() > (kind == "on").sum()).over("match_id", "side")
    changes = feed.events.filter(gap, kind.is_in(["off", "retired", "on"])).with_columns(TIME).sort("time", "player_id")
    if changes.is_empty():
        return feed, findings(changes, feed.listed_matches, REPAIRED, pl.lit(""))
    unseen = _first_actions_of_the_unseen(feed).partition_by("match_id", "side", as_dict=True)
    entries = []
    for key, group in changes.partition_by("match_id", "side", as_dict=True).items():
        waiting = unseen[key].select("player_id", "time").rows() if key in unseen else []
        leavers = _unreplaced(group)
        for number, leaver in enumerate(leavers):
            later = [player for player, time in waiting if time >= leaver["time"]]
            is_certain = (
                len(later) == 1 and (len(leavers) == 1 or leaver["type"] == "off") and number == len(leavers) - 1
            )
            feed_name, _, match = leaver["match_id"].partition(":")
            unknown = f"{feed_name}:{UNKNOWN_PLAYER}{match}-{leaver['side']}-{number}"
            if is_certain or leaver["type"] == "off":
                entries.append(
                    leaver
                    | {"type": "on", "player_id": later[0] if is_certain else unknown, "leaver": leaver["player_id"]}
                )
    added = pl.DataFrame(entries, schema={**EVENTS.schema, "leaver": pl.String})
    reason = pl.format("nobody is listed as coming on for {}, and {} is taken to", "leaver", "player_id")
    found = findings(added, feed.listed_matches, REPAIRED, reason, "events")
    return replace(feed, events=EVENTS.concat([feed.events, added])), found


def _unreplaced(changes: pl.DataFrame) -> list[dict[str, Any]]:
    """Of one side in one match. Each entrant is paired with the nearest leaver."""
    leavers = changes.filter(pl.col("type") != "on").unique("player_id", maintain_order=True).to_dicts()
    for time in changes.filter(type="on").unique("player_id", maintain_order=True)["time"]:
        if leavers:
            leavers.remove(min(leavers, key=lambda leaver: (abs(leaver["time"] - time), leaver["type"] != "off")))
    return leavers


def _first_actions_of_the_unseen(feed: Feed) -> pl.DataFrame:
    """Of substitutes who act although they are never listed as coming on."""
    actions = TOUCHES.concat([feed.touches, feed.shots, feed.events.filter(IS_GOAL)])
    bench = pl.concat([feed.lineups.select(PLAYER), feed.touches.select(PLAYER)])
    seen = pl.concat([starters_of(feed), feed.events.filter(type="on").select(PLAYER)])
    unseen = actions.join(bench, on=PLAYER, how="semi").join(seen, on=["match_id", "player_id"], how="anti")
    return unseen.group_by(PLAYER).agg(TIME.min())


def naming_the_wrong_people(feed: Feed) -> pl.DataFrame:
    """Now and then nobody comes on, or a coach is sent off. If that is the rule, a column is empty or wrong."""
    kind, matches = pl.col("type"), feed.listed_matches
    entrants = feed.events.filter(type="on").select(PLAYER)
    named = pl.concat([feed.lineups.select(PLAYER), entrants]).select("match_id", "player_id")
    cards = feed.events.filter(type="red_card")
    leavers = feed.events.filter(kind.is_in(["off", "retired"]))
    benches = feed.lineups.filter(~pl.col("is_starter"))
    from_a_bench = entrants.join(benches, on=["match_id", "side"], how="semi")
    faults = {
        "an entrant is not on the listed bench": (
            from_a_bench.join(benches, on=PLAYER, how="anti"),
            from_a_bench.height,
        ),
        "nobody comes on for a substituted player": (leavers.filter(type="retired"), leavers.height),
        "a red card names nobody in the line-ups": (cards.join(named, on=named.columns, how="anti"), cards.height),
    }
    return FINDINGS.concat(
        findings(rows, matches, REJECTED, pl.lit(f"{fault}, as in {rows.height:,} of the season's {among:,}"), "events")
        for fault, (rows, among) in faults.items()
        if among >= FEWEST_TO_JUDGE_BY and rows.height > SHARE_OF_A_RULE * among
    )
