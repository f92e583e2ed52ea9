"""What the user asks of each sentence."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from writealike.errors import CannotWriteError, OptionError
from writealike.text.phrases import Phrase
from writealike.text.words import fold_word
from writealike.write.guards.copying import is_exempt

MOST_WORDS_IN_A_SENTENCE = 500


@dataclass(frozen=True, kw_only=True)
class Constraints:
    start: str = ""
    include: str = ""
    end: str = ""
    min_words: int | None = None
    max_words: int | None = None
    max_chars: int | None = None

    def __post_init__(self) -> None:
        for name in ("min_words", "max_words", "max_chars"):
            if (limit := getattr(self, name)) is not None and limit < 1:
                raise OptionError(f"--{name.replace('_', '-')} must be 1 or more.")
        if self.min_words and self.min_words > MOST_WORDS_IN_A_SENTENCE:
            raise OptionError(f"--min-words can be at most {MOST_WORDS_IN_A_SENTENCE}. For longer text, use write.")
        if self.end and not fold_word(self.end.split()[0]):
            raise OptionError('--end must open with a word, as in --end "or not?".')
        if self.min_words or self.max_words or self.max_chars:
            self._check_room()

    def _check_room(self) -> None:
        parts = {"--start": self.start, "--include": self.missing_phrase, "--end": self.end}
        typed = " ".join(filter(None, parts.values()))
        flags = " with ".join(flag for flag, text in parts.items() if text)
        needs = {
            flags: (len(typed.split()), len(typed)),
            "--min-words": (fewest := self.min_words or 0, 2 * fewest - 1),
        }
        for cause, (words, characters) in needs.items():
            for flag, limit, need in (
                ("--max-words", self.max_words, words),
                ("--max-chars", self.max_chars, characters),
            ):
                if limit and need > limit:
                    raise CannotWriteError(
                        f"{cause} needs more than {flag} {limit} allows. Raise {flag}, or ask for less."
                    )

    @cached_property
    def phrase(self) -> Phrase | None:
        return Phrase(self.include) if self.include else None

    @property
    def missing_phrase(self) -> str:
        """`include`, unless the typed opening or ending has it already."""
        return "" if not self.phrase or self.phrase.is_in(f"{self.start} | {self.end}") else self.include

    def untyped(self, text: str, typed: str) -> list[str]:
        """The stretches that the copy rule applies to, where `text` goes on from `typed`."""
        if is_exempt(self.end):
            text = text[: text.rindex(self.end)]
        if not is_exempt(typed):
            text = typed + text
        return self.phrase.split(text) if self.phrase and is_exempt(self.include) else [text]
