"""Tuning, history and backtests: everything that walks forward through time."""
