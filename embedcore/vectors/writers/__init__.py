"""Words and their matrix to files. `Vectors.save` calls these, so they stand below it."""
