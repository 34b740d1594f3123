"""What the Your files page draws."""
