"""What the Context page draws."""
