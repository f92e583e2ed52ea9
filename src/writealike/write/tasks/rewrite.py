"""A user's paragraphs, said again as the author would. Its outline is the draft's own."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from writealike.article import Article
from writealike.engines.archive import Archive
from writealike.engines.protocol import Engine
from writealike.errors import EngineError, OptionError
from writealike.language_guess import guess_language
from writealike.options import FilePath, option
from writealike.write.request import Controls
from writealike.write.sampling import FAITHFUL
from writealike.write.writer import Writer

if TYPE_CHECKING:
    from writealike.write.neural.passages import Paragraph, Part

MOST_WORDS = 20_000

_WORDS_TO_TELL_A_LANGUAGE = 20
_CAREFUL = replace(FAITHFUL, temperature=0.3)
_LONG_WORD, _CLEARLY_MORE, _ARTICLES_COUNTED = 8, 1.2, 50


class RewriteOptions(Controls):
    draft: FilePath | Article = option(kw_only=False)
    only: Sequence[int] = option("Rewrite this paragraph alone, counting from 1.", "N", default=(), least=1)
    candidates: int = option("How many to write of each passage, to choose from.", "N", default=3, least=1, most=32)
    on_progress: Callable[[Any], object] | None = None
    """It is shown the `Rewrite` so far, each time that more of it is settled."""


def rewrite(
    writer: Writer, engine: Engine, options: RewriteOptions, paragraphs: Sequence[Paragraph]
) -> Iterator[tuple[float, dict[int, list[Part]]]]:
    """See `rewrite_paragraphs`."""
    from writealike.engines.neural import NeuralEngine
    from writealike.write.neural.passages import rewrite_paragraphs
    from writealike.write.neural.rewriter import BOLD, LIGHT, Rewriter

    assert isinstance(engine, NeuralEngine)
    text = " ".join(paragraph.text for paragraph in paragraphs)
    # Pushed off words that are plain already, the engine loses sense and gains no voice.
    push, sampling = (BOLD, FAITHFUL) if is_stiff(text, writer.archive) else (LIGHT, _CAREFUL)
    rewriter = Rewriter(engine, writer.request(engine, options, text, sampling), writer.archive, push)
    return rewrite_paragraphs(rewriter, paragraphs, options.candidates)


def is_stiff(text: str, archive: Archive) -> bool:
    """Whether it has clearly more long words than the author."""
    own = " ".join(block.text for article in archive.articles[-_ARTICLES_COUNTED:] for block in article.blocks)
    return _share_of_long_words(text) > _CLEARLY_MORE * _share_of_long_words(own)


def _share_of_long_words(text: str) -> float:
    words = re.findall(r"[^\W\d_]+", text)
    return sum(len(word) >= _LONG_WORD and word.islower() for word in words) / max(1, len(words))


def check_draft(draft: Article, language: str) -> None:
    if not any(block.kind in ("paragraph", "item") for block in draft.blocks):
        raise OptionError("The draft has no paragraph to rewrite. Give it some prose; headings, quotes and code stay.")
    if draft.words > MOST_WORDS:
        raise OptionError(f"The draft has {draft.words:,} words, and the limit is {MOST_WORDS:,}. Give it in parts.")
    check_language(draft, language, "The draft does")


def check_language(given: Article, language: str, subject: str, is_terse: bool = False) -> None:
    """Terse text lacks the small words that tell a language, so only its script is looked at."""
    text = " ".join(block.text for block in given.blocks if block.kind in ("paragraph", "item"))
    letters = [char for char in text[:2_000] if char.isalpha()]
    is_other_script = language == "en" and 2 * sum(map(str.isascii, letters)) < len(letters)
    is_telling = not is_terse and len(text.split()) >= _WORDS_TO_TELL_A_LANGUAGE
    if is_other_script or (is_telling and guess_language(text) != language):
        raise OptionError(
            f"{subject} not seem to be in the voice's language ({language}), and writealike does not translate. "
            "Translate the text first, or use a voice in its language."
        )


def check_engine(engine: str, rewrites: bool, job: str = "rewrite") -> None:
    if not rewrites:
        from writealike.engines.transformer.base import OUR_BASES

        raise EngineError(
            f"This voice's {engine} engine cannot {job}. That takes a transformer tuned for some minutes "
            "on a base that follows instructions. Run: writealike tune ME.voice --minutes 15"
            + f" --base {next(iter(OUR_BASES))} --force"
            * (engine == "transformer")
        )
