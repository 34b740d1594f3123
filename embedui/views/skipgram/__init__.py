"""What the Skip-gram page draws."""
