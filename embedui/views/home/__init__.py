"""What the home page draws."""
