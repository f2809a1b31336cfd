"""Saying what a long job is doing: in the terminal, and in the log of a Dagster run."""

import logging

progress = logging.getLogger("plusminus").info
