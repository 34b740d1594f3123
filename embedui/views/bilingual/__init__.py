"""What the Bilingual page draws."""
