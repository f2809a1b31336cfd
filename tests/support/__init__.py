"""Made-up matches and homes for the tests."""
