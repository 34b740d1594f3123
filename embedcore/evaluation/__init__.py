"""How good vectors are: benchmarks, comparison and stability."""
