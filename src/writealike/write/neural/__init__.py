"""Writing with a neural engine, token by token."""
