"""The independent unit of a corpus: what a permutation test shuffles, and what a bootstrap draws."""
