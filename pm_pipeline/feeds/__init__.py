"""From files in source folders to one canonical set of tables."""
