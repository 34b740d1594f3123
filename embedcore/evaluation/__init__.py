"""How good vectors are: benchmarks, comparison and bias."""
