"""What a run writes about itself: its facts, a methods paragraph, and the Python that repeats it."""
