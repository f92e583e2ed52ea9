"""What an engine says may come next, and how a count engine came by its probabilities."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class Context:
    """One ending of the given words that a count engine tried."""

    words: str
    at_start: bool = False
    seen: int = 0
    """How often the archive has it."""
    backoff: float = 1.0
    """Of the probability that reaches it, the part that it passes on to the next shorter context."""
    weight: float = 0.0
    """The part of the whole probability that it gives out itself."""
    counts: Mapping[str, int] = field(default_factory=dict)
    """How often each candidate came after it."""
    shares: Mapping[str, float] = field(default_factory=dict)
    """What it gives to each candidate. Over all contexts, a candidate's shares sum to its probability."""

    @property
    def name(self) -> str:
        """As it reads after the word "after"."""
        if not self.words:
            return "a sentence’s start" if self.at_start else "anything"
        return f"“{self.words}”" + " at a sentence’s start" * self.at_start


class Prediction(dict[str, float]):
    """Candidate words and their probabilities, likeliest first. The end of the sentence is ""."""

    def __init__(
        self,
        candidates: Iterable[tuple[str, float]],
        context: int,
        top: int | None = None,
        attached: Iterable[str] = (),
        contexts: Sequence[Context] = (),
    ) -> None:
        super().__init__(sorted(candidates, key=lambda candidate: -candidate[1])[:top])
        self.context = context
        """How many of the given words the engine used."""
        self.attached = sorted(self.keys() & attached)
        """The candidates that follow with no space before them."""
        self.contexts = contexts
        """If it was asked to explain itself: those that it tried, longest first."""

    def _repr_html_(self) -> str:
        from writealike.render.html import for_notebook

        return for_notebook("prediction", self)
