"""Spans of time that several models share, in days."""

YEAR_DAYS = 365.25
SUMMER_DAYS = 200  # a club or league that pauses for longer has missed a season
