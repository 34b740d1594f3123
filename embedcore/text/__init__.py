"""Reading, tokenising and holding text."""
