"""The Contrast page."""
