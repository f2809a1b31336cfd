"""Dagster assets, jobs and sensor for pm_pipeline, and the `plusminus` command."""
