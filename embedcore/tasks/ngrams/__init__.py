"""The default classifier: a linear SVM on weighted words and bigrams, from strings to scores."""
