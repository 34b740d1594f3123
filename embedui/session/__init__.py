"""One visitor's state: their workspace, their runs, and references to vectors."""
