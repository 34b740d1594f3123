"""word2vec's step as one Triton kernel, for CUDA GPUs."""
