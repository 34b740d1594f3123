"""What the Counts page draws."""
