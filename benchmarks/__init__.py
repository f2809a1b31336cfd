"""Speed and accuracy, measured. `make bench` runs them all."""
