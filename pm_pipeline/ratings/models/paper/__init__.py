"""The paper's three ratings: one ridge regression, with goals, xG or expected points as its target."""
