"""Weighted ridge regression over stints, down to its compiled loops."""
