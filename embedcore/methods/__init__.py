"""One file a method, the registry, and `train`."""
