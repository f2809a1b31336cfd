"""Downloading from each open source, through one layer."""
