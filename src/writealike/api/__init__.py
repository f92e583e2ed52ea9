"""The Python API, which `writealike` exports. docs/python.md describes it."""
