"""Checking each match against itself and against the others, whatever feed it came from."""
