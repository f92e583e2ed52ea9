"""A local page and its JSON endpoints, built on the Python API alone. Needs the `studio` extra."""
