"""The jobs that pages and the walkthrough ask for, each with its label, cost and persistence."""
