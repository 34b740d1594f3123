"""What the Contrast page draws."""
