"""The table of a corpus: a row for each document, with typed columns."""
