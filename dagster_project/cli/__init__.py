"""The `plusminus` command."""
