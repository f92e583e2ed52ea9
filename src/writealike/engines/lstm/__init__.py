"""The lstm engine."""
