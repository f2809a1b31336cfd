"""Spans of time that several parts share."""

YEAR_DAYS = 365.25
SUMMER_DAYS = 200  # a club or league that pauses for longer has missed a season
CONTRACT_YEARS, MOST_SEASONS = 3, 5  # the usual contract, and the longest that can be judged
