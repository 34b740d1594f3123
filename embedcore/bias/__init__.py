"""Bias in word vectors: measuring it, hard debiasing, what remains, and the documents that it comes from."""
