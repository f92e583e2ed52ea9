"""What `compare` finds: a row for each engine, and two to read them against."""

from __future__ import annotations

from dataclasses import dataclass, fields
from typing import Any

from writealike.article import Article

ROUGH_BELOW = 5_000


@dataclass(frozen=True, kw_only=True)
class Row:
    """None marks a figure that does not apply to the row, or that could not be had."""

    bits_per_byte: float | None = None
    coverage: float | None = None
    style: float | None = None
    repetition: float | None = None
    longest_copy: int | None = None
    words_per_second: float | None = None
    words: int = 0
    """How much writing the last four figures rest on."""
    problem: str | None = None
    """Why the engine could write nothing."""
    sample: Article | None = None

    def to_dict(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self) if field.name != "sample"}

    def cells(self) -> dict[str, str]:
        """The figures as they are shown, by heading."""
        likelihood = f"{self.coverage:.0%} covered" if self.coverage is not None else _shown(self.bits_per_byte, ".3f")
        return {
            "bits per byte": likelihood,
            "style": _shown(self.style, ".2f"),
            "repetition": _shown(self.repetition, ".1%"),
            "longest copy": _shown(self.longest_copy, "d"),
            "words a second": _shown(self.words_per_second, ",.0f"),
        }


def _shown(figure: float | None, form: str) -> str:
    return "-" if figure is None else format(figure, form)


@dataclass(frozen=True, kw_only=True)
class Comparison:
    engines: dict[str, Row]
    author: Row
    """The author's own held-out writing."""
    shuffled: Row
    """The same words in random order: what nonsense scores."""
    style_limit: float
    """The author's own variation: 19 in 20 training passages lie within it, and so does the held-out row."""
    train_words: int
    test_words: int
    test_articles: int
    seed: int

    @property
    def rows(self) -> dict[str, Row]:
        return self.engines | {"the author": self.author, "shuffled words": self.shuffled}

    @property
    def rough(self) -> bool:
        return self.test_words < ROUGH_BELOW

    @property
    def basis(self) -> str:
        basis = (
            f"Learned from {self.train_words:,} words, and tested on {self.test_words:,} words of the newest "
            f"{self.test_articles:,} articles or parts, which no engine had seen."
        )
        return basis + f" That is under {ROUGH_BELOW:,} words, so the figures are rough." * self.rough

    @property
    def verdict(self) -> str:
        """Ranks by bits per byte. Style cannot see nonsense, so it only qualifies the choice."""
        able = {name: row for name, row in self.engines.items() if not row.problem}
        if not able:
            return "No engine could write from the training part of this archive: add more text."
        best = min(able, key=lambda name: able[name].bits_per_byte or float("inf"))
        row = able[best]
        reason = "it predicts the author's unseen writing best" if row.bits_per_byte else "no other engine could write"
        if row.style is not None:
            joint, place = ("and", "within") if row.style <= self.style_limit else ("though", "outside")
            reason += f", {joint} its style is {place} the author's own variation"
        hint = "" if "transformer" in self.engines else "; for articles that make sense, run `writealike tune`"
        return f"Use {best}: {reason}{hint}."

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {
            "engines": {name: row.to_dict() for name, row in self.engines.items()},
            "author": self.author.to_dict(),
            "shuffled": self.shuffled.to_dict(),
            "rough": self.rough,
            "verdict": self.verdict,
        }

    def html(self) -> str:
        """One self-contained page, with charts and samples."""
        from writealike.render.html import templates

        return templates().get_template("report.html").render(comparison=self)
