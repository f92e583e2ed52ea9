"""What reading should find, worked out from Markdown with another parser, and how near a reading comes."""

import re
from collections import Counter
from collections.abc import Iterable
from statistics import harmonic_mean, mean
from typing import NamedTuple

import lxml.html
from markdown_it import MarkdownIt

_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_FOOTNOTE = re.compile(r"^\[\^[^\]]+\]:.*(?:\n.+|\n\n(?: {4}|\t).*)*|\[\^[^\]]+\]", re.MULTILINE)
_NOT_PROSE = "//pre | //table | //script | //style | //figcaption | //video | //iframe | //noscript"


class Prose(NamedTuple):
    text: str
    headings: list[str]
    quotes: list[str]


def markdown_prose(markdown: str) -> Prose:
    """A post without its front matter, footnotes, code blocks, tables and captions."""
    body = _FOOTNOTE.sub("", _FRONT_MATTER.sub("", markdown))
    root = lxml.html.document_fromstring(f"<body>{MarkdownIt().enable('table').render(body)}</body>")
    for element in root.xpath(_NOT_PROSE):
        element.drop_tree()

    def texts(path: str) -> list[str]:
        return [text for each in root.xpath(path) if words(text := each.text_content())]

    headings = texts("(//h1 | //h2 | //h3 | //h4 | //h5 | //h6)[not(ancestor::blockquote)]")
    return Prose(root.text_content(), headings, texts("//blockquote"))


def words(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", text.lower()))


def word_f1(pairs: Iterable[tuple[str, str]]) -> float:
    """F1 on lower-cased words, pooled over the pairs."""
    shared = total = 0
    for first, second in pairs:
        found, wanted = words(first), words(second)
        shared += (found & wanted).total()
        total += found.total() + wanted.total()
    return 2 * shared / total if total else 1.0


def shingles(text: str) -> Counter[tuple[str, ...]]:
    """Each run of four words."""
    tokens = re.findall(r"\w+", text)
    return Counter(zip(tokens, tokens[1:], tokens[2:], tokens[3:], strict=False))


def shingle_scores(pairs: Iterable[tuple[str, str]]) -> tuple[float, float, float]:
    """The mean precision and mean recall of (found, wanted) texts, and the F1 of the two means."""
    counted = [(shingles(found), shingles(wanted)) for found, wanted in pairs]
    precision = mean((found & wanted).total() / found.total() for found, wanted in counted if found)
    recall = mean((found & wanted).total() / wanted.total() for found, wanted in counted if wanted)
    return precision, recall, harmonic_mean([precision, recall])


def is_among(text: str, candidates: Iterable[str]) -> bool:
    """Whether nine in ten of a text's words are in one candidate. Typography differs between the two sides."""
    wanted = words(text)
    return any((wanted & words(each)).total() >= 0.9 * wanted.total() for each in candidates)
