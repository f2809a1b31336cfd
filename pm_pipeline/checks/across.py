"""The checks that need every league-season at once, in their order."""

from typing import NamedTuple

import polars as pl

from pm_pipeline.checks import clubs, fixtures, leagues, people
from pm_pipeline.feeds.repeats import one_row_each
from pm_pipeline.feeds.schema import FINDINGS, PEOPLE, REJECTED
from pm_pipeline.table import Frames


class Checked(NamedTuple):
    matches: pl.DataFrame  # the sound ones, with each club under one id of its own
    people: pl.DataFrame
    namesakes: pl.DataFrame
    repeats: list[tuple[str, str]]  # ids of the same match
    findings: pl.DataFrame


def check_across(frames: Frames) -> Checked:
    """From the stint tables of every league-season."""
    reused = fixtures.reused_ids(frames["matches"])
    matches = frames["matches"].join(reused, on="match_id", how="anti")
    squads = people.part_by_name(frames["squads"], matches)
    by_name = people.namesakes_in(squads, matches, frames["appearances"])
    played = people.under_own_ids(frames["appearances"], by_name)
    matches, of_clubs = clubs.one_id_each(matches, squads)
    matches, of_leagues = leagues.back_in_their_leagues(matches)
    repeats, conflicts = fixtures.listed_twice(matches, played)
    distinct = matches.filter(~pl.col("match_id").is_in([repeat for repeat, _ in repeats]))
    rejected = pl.concat(
        [conflicts, fixtures.on_an_impossible_day(distinct.join(conflicts, on="match_id", how="anti"))]
    )
    by_day = people.part_by_day(played, distinct.join(rejected, on="match_id", how="anti"))
    namesakes = people.one_after_another(by_name, by_day)
    found = FINDINGS.concat([reused, rejected, of_clubs, of_leagues, people.describe(by_name, by_day, matches)])
    known = one_row_each(frames["people"])
    if by_name.height:  # what was known of such an id was a mixture
        parted = squads.join(by_name, on="player_id", how="semi").with_columns(player_id="own_id")
        known = one_row_each(PEOPLE.concat([known.join(by_name, on="player_id", how="anti"), parted]))
    copies = known.join(by_day.select("player_id", "own_id").unique(), on="player_id")
    # Which of the two the birth date belongs to cannot be known, so it stays with the one who keeps the id.
    copies = copies.with_columns(player_id="own_id", birth_date=None, nationality=None)
    sound = matches.join(found.filter(outcome=REJECTED), on="match_id", how="anti")
    return Checked(sound, PEOPLE.concat([known, copies]), namesakes, repeats, found)
