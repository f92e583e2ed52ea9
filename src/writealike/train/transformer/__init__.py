"""Tuning the transformer engine."""
