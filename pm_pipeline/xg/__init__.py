"""Expected goals: the chance that a shot is scored."""
