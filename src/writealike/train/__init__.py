"""Tuning the neural engines. Nothing else imports torch."""
