"""The parts of the WordNet, One-hot and Counts pages."""
