"""One reader for each publishing tool or container, each a thin layer over a parser."""
