"""`TextClassifier` and what it does: training, reporting, saving, and labelling a file."""
