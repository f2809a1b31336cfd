"""The match clock, the checks on a match, and stints."""
