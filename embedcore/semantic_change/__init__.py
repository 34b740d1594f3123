"""Which words are used differently in two corpora, and is it more than chance? See docs/contrast.md."""
