"""The step-through, for the Skip-gram and Models pages."""
