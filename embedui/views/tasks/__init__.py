"""What the Tasks page draws."""
