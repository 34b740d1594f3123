"""A vector for each use of a word: pretrained encoders, and the static vectors that they are set beside."""
