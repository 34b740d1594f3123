"""What the One-hot page draws."""
