"""Design matrices, the solver and the rating models."""
