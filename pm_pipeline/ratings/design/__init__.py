"""Matches as numbers: what every rating model is given."""
