"""The parts of the Compare and Evaluate pages."""
