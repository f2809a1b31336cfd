"""What the readers of providers' JSON and XML share."""
