"""From two elevens to the chances of each result."""
