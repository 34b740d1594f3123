"""The menu on every figure and table: save it, or add it to the report."""
