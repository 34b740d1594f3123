"""What the WordNet page draws."""
