"""All that a visitor adds or makes, on disk or in memory. docs/workspace.md describes the formats."""
