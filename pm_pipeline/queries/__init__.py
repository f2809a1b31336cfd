"""What analysts ask the warehouse. The commands, the API and the report share these."""
