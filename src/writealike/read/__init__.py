"""Sources to Articles. A parser is imported only when a file of its kind is met."""

from writealike.read.options import ReadOptions
from writealike.read.pipeline import Source, Sources, read, read_as_drafts, read_text
from writealike.read.reading import LeftOut, Reading

__all__ = ["LeftOut", "ReadOptions", "Reading", "Source", "Sources", "read", "read_as_drafts", "read_text"]
