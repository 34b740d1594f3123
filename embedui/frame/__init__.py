"""What every part of the app stands on: navigation, sections, URL state and escaping."""
