"""The match clock, and stints."""
