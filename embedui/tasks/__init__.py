"""The parts of the Tasks page, and what the Bilingual and Evaluate pages share with it."""
