"""The one training loop of the neural engines. The names exported here need no torch; `loop` does."""

from writealike.engines.training.options import Deadline, TuneOptions
from writealike.engines.training.report import Check, OnProgress, Progress, RateCurve, TuneReport

__all__ = ["Check", "Deadline", "OnProgress", "Progress", "RateCurve", "TuneOptions", "TuneReport"]
