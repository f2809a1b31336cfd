"""`impact`: a player is his league's level, his club's level, a prior, and what his own minutes add."""
