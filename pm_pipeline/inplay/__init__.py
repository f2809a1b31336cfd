"""Win, draw and loss probabilities while a match is played."""
