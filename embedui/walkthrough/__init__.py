"""The guided walkthrough, and presenter mode."""
