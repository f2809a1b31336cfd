"""Finding the source files, and keeping a catalogue of what was read from each."""
