"""What each asset computes, and from what."""
