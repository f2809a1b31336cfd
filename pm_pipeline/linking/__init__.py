"""Finding the same match, club or player in two sources."""
