"""What leads a neural engine to a title that stands alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from writealike.engines.archive import Archive
from writealike.segmentation import split_words
from writealike.text.phrases import Phrase
from writealike.text.words import hash_pieces, word_span
from writealike.write.count.topics import topics_of
from writealike.write.request import Prompt

_EXAMPLES, _KEY_WORDS = 10, 2


@dataclass(frozen=True)
class TitleCue:
    prompt: Prompt
    key_words: Sequence[str] = ()
    """A title on the subject has one of them. The first says most."""

    def is_met_by(self, title: str) -> bool:
        return not self.key_words or any(Phrase(word).is_in(title) for word in self.key_words)


def key_words_of(text: str, archive: Archive) -> list[str]:
    """Those that say most about its subject, as it spells them; or its longest, if the archive knows none."""
    words = list(filter(None, (piece[slice(*word_span(piece))] for piece in split_words(text))))
    spelled = dict(zip(hash_pieces(words).tolist(), words, strict=True))
    if subject := topics_of(archive).subject_of(text, leading=True):
        return [spelled[word] for word in subject.words.tolist()[:_KEY_WORDS]]
    return sorted(words, key=len)[-1:]


def examples(archive: Archive, key_words: Sequence[str], rng: np.random.Generator) -> Prompt:
    """Some of the author's titles, each after its key words if the new one has any.

    With nothing before it, a base that has read programs takes a title's "#" for the start of a comment.
    """
    titles = list(dict.fromkeys(article.title for article in archive.articles if article.title))
    prompt: Prompt = []
    for title in (titles[at] for at in rng.permutation(len(titles))[:_EXAMPLES]):
        prompt += [("paragraph", " ".join(key_words_of(title, archive)) if key_words else ""), ("title", title)]
    prompt.append(("paragraph", " ".join(key_words)))
    return [(role, text) for role, text in prompt if text]
