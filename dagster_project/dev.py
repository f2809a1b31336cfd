"""Dagster's own command line, for a home at any path."""

from dagster._cli import main

import dagster_project.storage  # noqa: F401

main()
