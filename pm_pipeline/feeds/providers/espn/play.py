"""A finished match in an ESPN summary: its line-ups, key events and shots."""

import re

from pm_pipeline.feeds import vocabulary
from pm_pipeline.feeds.parsing.documents import parsed
from pm_pipeline.feeds.parsing.reports import Minute, ReportBuilder
from pm_pipeline.feeds.providers.espn.commentary import ATTEMPT, describe_shots
from pm_pipeline.feeds.providers.espn.layout import Clock, Entry, KeyEvent, Period, Summary
from pm_pipeline.feeds.schema import OTHER_SIDE, PERIOD_END_MINUTE, PERIOD_START_MINUTE, SHOOT_OUT, UNKNOWN_PLAYER
from pm_pipeline.feeds.source import SourceFile
from pm_pipeline.feeds.tabular import cells

SUBSTITUTION, DISMISSAL, OWN_GOAL, HALF_TIME, FULL_TIME = "76", "93", "97", "81", "83"
# ESPN's codes name places on a drawing, and these mean another role in a formation that has the pattern.
REDRAWN = (
    ("F", r"\d", "CF"),
    ("RCF", r"\d", "AM"),
    ("AM-L AM-R", r"\d", "W"),
    ("CF-L CF-R", r"-2-1$", "AM"),
    ("CF-L CF-R", r"-3$", "W"),
    ("LM RM", r"^3-", "FB"),
    ("LM RM", r"^4-2-3-1", "DM"),
    ("LM RM", r"^4-(3|1-2)-", "CM"),
    ("AM", r"^\d-5-", "CM"),
    ("SW", r"^\d-1-", "DM"),
)
MOST_SHOTS_UNLISTED = 1  # for one side


def add_play(feed: ReportBuilder, file: SourceFile, summary: Summary) -> None:
    fixture = summary.header.competitions[0]
    if not any(roster.roster for roster in summary.rosters):
        raise file.bad_value("ESPN gives no line-ups for it")
    for roster in summary.rosters:
        for entry in roster.roster:
            feed.lineup(roster.home_away, entry.athlete.id, entry.starter, _position(entry, roster.formation))
            feed.person(entry.athlete.id, name=entry.athlete.display_name or None)
    events = [each for each in summary.key_events if not each.shootout and not _is_shoot_out(each.period)]
    if "AET" in fixture.status.type.name or any(each.period and each.period.number > 2 for each in events):
        feed.had_extra_time()
    sides = {each.team.id: str(each.home_away) for each in fixture.competitors}
    for event in events:
        if event.type.id in (HALF_TIME, FULL_TIME) and event.clock.display_value:
            feed.whistle_in(_minute(file, event.clock, event.period))
        elif event.scoring_play or event.type.id in (SUBSTITUTION, DISMISSAL):
            _add_event(feed, file, event, sides.get(event.team.id) if event.team else None)
    _add_shots(feed, file, summary, sides)


def _position(entry: Entry, formation: str) -> str | None:
    if entry.position is None:
        return None
    code = entry.position.abbreviation
    redrawn = (role for codes, pattern, role in REDRAWN if code in codes.split() and re.search(pattern, formation))
    return next(redrawn, None) or vocabulary.position(code) or vocabulary.position(entry.position.name)


def _add_event(feed: ReportBuilder, file: SourceFile, event: KeyEvent, side: str | None) -> None:
    minute = _minute(file, event.clock, event.period)
    if side is None:
        raise file.bad_value(f"the event at {event.clock.display_value} belongs to neither side")
    first, second, *_ = (*((each.athlete and each.athlete.id) or None for each in event.participants), None, None)
    if event.type.id == SUBSTITUTION:
        feed.event_in(minute, "off", side, second)
        feed.event_in(minute, "on", side, first or f"{UNKNOWN_PLAYER}{feed.match_id}-{second}")
    elif event.type.id == DISMISSAL:
        feed.event_in(minute, "red_card", side, first)
    elif event.type.id == OWN_GOAL:
        feed.event_in(minute, "own_goal", OTHER_SIDE[side], first)
    else:
        feed.event_in(minute, "goal", side, first)


def _add_shots(feed: ReportBuilder, file: SourceFile, summary: Summary, sides: dict[str, str]) -> None:
    if not any(comment.text.startswith(ATTEMPT) for comment in summary.commentary):
        return None  # this league's commentary lists only goals
    shots = [(comment, shot) for comment, shot in describe_shots(summary) if not _is_shoot_out(comment.period)]
    if not all(shot["side"] and comment.time and comment.time.display_value for comment, shot in shots):
        return feed.doubt_shots(file, "the commentary has a shot without its side or its minute")
    for totals in summary.boxscore.teams if summary.boxscore else ():
        side, counts = sides.get(totals.team.id), {each.name: each.display_value for each in totals.statistics}
        listed, total = sum(shot["side"] == side for _, shot in shots), counts.get("totalShots", "")
        if re.fullmatch(r"[1-9]\d?", total) and int(total) - listed > MOST_SHOTS_UNLISTED:
            return feed.doubt_shots(file, f"the commentary lists {listed} of the {side} side's {total} shots")
    for comment, shot in shots:
        feed.shot_in(_minute(file, comment.time or Clock(), comment.period), **shot)
    return None


def _is_shoot_out(period: Period | None) -> bool:
    return period is not None and period.number == SHOOT_OUT


def _minute(file: SourceFile, clock: Clock, period: Period | None) -> Minute:
    """A change at half-time reads 45', in the second period."""
    minute = Minute(**parsed(file, cells.minute, clock.display_value))
    if period is None or period.number not in PERIOD_START_MINUTE:
        return minute
    start, end = PERIOD_START_MINUTE[period.number], PERIOD_END_MINUTE[period.number]
    return Minute(start + 1) if minute.minute <= start else Minute.within(sum(minute), start, end)
