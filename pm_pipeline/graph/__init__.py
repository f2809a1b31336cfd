"""What a step is, and how a run makes one. The steps themselves are in `steps`."""
