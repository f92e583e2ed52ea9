"""What `compare` finds: a row for each engine, and two to read them against."""

from dataclasses import dataclass, fields
from typing import Any

from writealike.article import Article
from writealike.errors import counted, listed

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
        return {
            "bits per byte": _shown(self.bits_per_byte, ".3f"),
            "coverage": _shown(self.coverage, ".0%"),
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
    """About nine in ten of the author's unseen passages lie within it."""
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
    def answer(self) -> list[str]:
        """What a writer would ask, with no figure that needs explaining."""
        sense, *findings = self.findings
        answer = [sense]
        if not findings:
            return answer
        costs = self._costs()
        if len(costs) > 1 and not self._is_tie():
            answer.append(f"Shown posts that it had never seen, {costs[0][1]} guessed the author's words best.")
        longest = max(row.longest_copy or 0 for row in self.engines.values())
        answer.append(
            f"No engine copied more than {counted(longest, 'word')} in a row from the archive; "
            f"the author's own newest posts repeat up to {self.author.longest_copy}."
        )
        return answer

    @property
    def verdict(self) -> str:
        return " ".join(self.findings)

    @property
    def findings(self) -> list[str]:
        """Whether the text makes sense, and then what the figures show."""
        able = [name for name, row in self.engines.items() if not row.problem]
        if not able:
            return ["No engine could write from the training part of this archive: add more text."]
        return [self._on_sense(able), self._on_prediction(), self._on_style()]

    def _on_sense(self, able: list[str]) -> str:
        """No figure sees sense, so this rests on what kind of model each engine is."""
        senseless = [name for name in able if name != "transformer"]
        nonsense = f"What {listed(senseless)} write{'s' * (len(senseless) == 1)} does not make sense. " * bool(
            senseless
        )
        if "transformer" in able:
            return nonsense + "The transformer's text may make sense, but no figure here shows that: read it."
        if "transformer" in self.engines:
            return nonsense + "The transformer, whose text may, could not write."
        return nonsense + "For text that may, tune a transformer."

    def _costs(self) -> list[tuple[float, str]]:
        return sorted((row.bits_per_byte, name) for name, row in self.engines.items() if row.bits_per_byte is not None)

    def _is_tie(self) -> bool:
        return len({round(cost, 3) for cost, _ in self._costs()[:2]}) == 1

    def _on_prediction(self) -> str:
        costs = self._costs()
        if len(costs) < 2:
            return "No two engines here have a figure in bits per byte, so they are not ranked."
        (least, best), (runner_up, second) = costs[:2]
        if self._is_tie():
            return f"In predicting the author's unseen writing, {best} and {second} tie at {least:.3f} bits per byte."
        return (
            f"The author's unseen writing is predicted best by {best}: {least:.3f} bits per byte, "
            f"against {runner_up:.3f} for {second}."
        )

    def _on_style(self) -> str:
        """The limit speaks of an engine only if the author passes it and shuffled words fail it."""
        limit = f"the limit of {self.style_limit:.2f}"
        if self.author.style is None or self.shuffled.style is None:
            return "There was too little running text to measure style."
        if self.shuffled.style <= self.style_limit:
            return f"The style figure shows nothing here: even shuffled words are within {limit}."
        if self.author.style > self.style_limit:
            return f"The style figure shows nothing here: even the author's unseen writing is outside {limit}."
        styles = {name: row.style for name, row in self.engines.items() if row.style is not None}
        within = listed(["the author", *(name for name, style in styles.items() if style <= self.style_limit)])
        outside = listed([*(name for name, style in styles.items() if style > self.style_limit), "shuffled words"])
        return f"In small words, punctuation and lengths, {limit} is met by {within}, and missed by {outside}."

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

    def _repr_html_(self) -> str:
        from writealike.render.html import for_notebook

        return for_notebook("comparison", self)
