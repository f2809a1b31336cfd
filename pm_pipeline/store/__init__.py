"""Stored tables and the published warehouse."""
