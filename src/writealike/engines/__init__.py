"""Prediction only. Shapes, rules and sampling belong to `write`, and learning weights to `train`."""
