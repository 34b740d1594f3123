"""The parts of the Bilingual page."""
