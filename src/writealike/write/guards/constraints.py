"""What the user asks of each sentence."""

from functools import cached_property

from writealike.errors import CannotWriteError, OptionError
from writealike.options import Options, option
from writealike.segmentation import split_words
from writealike.text.phrases import Phrase
from writealike.text.spacing import tidy
from writealike.text.words import fold_word
from writealike.write.guards.copying import is_exempt

LONGEST_TYPED = 20_000


def typed_text(text: str) -> str:
    """An option's words, as they will stand in one line."""
    if len(text) > LONGEST_TYPED:
        raise OptionError(f"A typed text can be at most {LONGEST_TYPED:,} characters. For more, use write --continue.")
    return tidy(text).replace("\n", " ")


class Constraints(Options):
    start: str = option("Open with these words.", "WORDS", default="", convert=typed_text)
    include: str = option("Work in this word or phrase.", "PHRASE", default="", convert=typed_text)
    end: str = option("Close with these words. Count engines only.", "WORDS", default="", convert=typed_text)
    min_words: int | None = option(
        "At least this many words.", "N", default=None, least=1, most=500, hint="For longer text, use write."
    )
    max_words: int | None = option("At most this many words.", "N", default=None, least=1)
    max_chars: int | None = option("Only whole sentences that fit in N characters.", "N", default=None, least=1)

    def check(self) -> None:
        if self.end and not fold_word(self.end.split()[0]):
            raise OptionError('--end must open with a word, as in --end "or not?".')
        if self.min_words or self.max_words or self.max_chars:
            self._check_room()

    def _check_room(self) -> None:
        parts = {"--start": self.start, "--include": self.missing_phrase, "--end": self.end}
        typed = " ".join(filter(None, parts.values()))
        flags = " with ".join(flag for flag, text in parts.items() if text)
        needs = {
            flags: (len(split_words(typed)), len(typed)),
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
