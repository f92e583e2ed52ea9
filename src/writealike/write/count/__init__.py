"""Writing from a count engine's tables."""
