"""Leagues of simulated players whose strengths are known."""
