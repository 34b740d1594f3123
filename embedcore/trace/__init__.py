"""One update with every intermediate value, and gradients derived by hand."""
