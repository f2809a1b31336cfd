"""Plus-minus player ratings for soccer. The Python API is in `pm_pipeline.api`."""
