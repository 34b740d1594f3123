"""What the Tasks page concludes, one file a view."""
