"""SQL files, installed as `pm_pipeline.sql`."""
