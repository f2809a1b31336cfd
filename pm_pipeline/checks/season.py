"""The checks on one league-season, in their order."""

from dataclasses import replace

import polars as pl

from pm_pipeline.checks import changes, clock, dates, lineups, score, shots, touches
from pm_pipeline.feeds.schema import FINDINGS, IS_PLAYED, NO_XG, REJECTED, Feed

REPAIRS = (
    changes.put_cards_on_the_right_side,
    changes.name_missing_entrants,
    touches.mend_changes,
    shots.turn_toward_goal,
    dates.drop_impossible_birth_dates,
)
# A match is rejected for the first fault found, so causes come before their effects.
CHECKS = (
    dates.outside_the_season,
    lineups.without_two_elevens,
    clock.impossible_times,
    score.goals_not_adding_up,
    changes.naming_the_wrong_people,
    touches.players_acting_off_the_pitch,
    lineups.of_another_club,
    shots.doubtful_shots,
)


def check_season(feed: Feed) -> Feed:
    """The feed repaired, with its findings. It keeps the play only of sound matches, and only shots to be trusted."""
    found = [feed.findings]
    played = replace(feed, listed_matches=feed.listed_matches.filter(IS_PLAYED))
    for repair in REPAIRS:
        played, repaired = repair(played)
        found.append(repaired)
    findings = FINDINGS.concat([*found, *(check(played) for check in CHECKS)])
    rejected = findings.filter(outcome=REJECTED).unique("match_id", keep="first", maintain_order=True)
    others = findings.join(rejected, on="match_id", how="anti", maintain_order="left")
    others = others.filter((pl.col("outcome") != NO_XG) | pl.struct("match_id", "outcome").is_first_distinct())
    sound = {
        name: getattr(played, name).join(rejected, on="match_id", how="anti", maintain_order="left")
        for name in ("periods", "lineups", "events", "shots")
    }
    sound["shots"] = sound["shots"].join(others.filter(outcome=NO_XG), on="match_id", how="anti", maintain_order="left")
    return replace(played, listed_matches=feed.listed_matches, findings=pl.concat([rejected, others]), **sound)
