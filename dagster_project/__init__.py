"""Dagster assets, jobs and sensor for pm_pipeline, and the `plusminus` command."""

from pm_pipeline.garbage import collect_garbage_rarely, share_freed_memory

# Only the command and Dagster's processes import this package.
collect_garbage_rarely()
share_freed_memory()
