"""The tables that are made from a fit, whichever model it is."""
