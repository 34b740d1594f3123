"""Files to `Vectors`."""
