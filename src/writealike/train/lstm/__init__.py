"""Tuning the lstm engine."""
