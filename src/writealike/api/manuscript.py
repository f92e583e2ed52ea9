"""A user's draft as they typed it, with its links, code and front matter, and the places where new text belongs."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from writealike.api.learning import read_draft
from writealike.article import Article, Block
from writealike.errors import ReadError
from writealike.read.files import decode, encoding_of
from writealike.read.formats.recognise import FORMATS
from writealike.read.front_matter import split_front_matter
from writealike.text.sentences import split_sentences

_PROBE = "Zqx"
_MOST_TRIED = 40
_FENCE = re.compile(r"^ {0,3}(`{3,}|~{3,})", re.MULTILINE)
_ELEMENT = re.compile(r"<([a-z][\w-]*)(?=[\s>])", re.IGNORECASE)
_CLOSERS = {"<!--": "-->", "%%": "%%", "$$": "$$", "{% comment": "{% endcomment %}", "{% high": "{% endhighlight %}"}
_OPEN_EMPHASIS = re.compile(r"(?<!\S)(\*{1,3}|_{1,3}|`)(?=\w)(?!.*\1)", re.DOTALL)


class Manuscript:
    """Markup has too many dialects to foresee, so a place is tried by putting a word there and reading it back."""

    def __init__(self, path: Path) -> None:
        self.article = read_draft(path)
        self._name = path.name
        is_text = FORMATS.get(path.suffix.lower() or ".txt") in ("markdown", "text") and path.is_file()
        self.saved = path.read_bytes() if is_text else b""
        self.text = re.sub(r"\r\n?", "\n", decode(self.saved)).rstrip() if is_text else None
        """None for a format that new text cannot be put into."""

    @cached_property
    def is_plain(self) -> bool:
        """Whether it is read as plain text, where Markdown's marks and backslashes would show."""
        probe = f"\\*{_PROBE}."
        return self.text is not None and probe in self._read(f"{self.text}\n\n{probe}\n").text()

    def is_intact(self) -> bool:
        """Whether `text` has every letter of the file."""
        return self.text is not None and "\ufffd" not in self.text

    def encode(self, text: str) -> bytes:
        """With the draft's own line ends, and in its encoding if that has all the letters."""
        encoding = "utf-8" if self.saved.isascii() and b"\0" not in self.saved else encoding_of(self.saved)
        line_end = re.search(r"\r\n?|\n", decode(self.saved, encoding))
        text = text.replace("\n", line_end[0]) if line_end else text
        try:
            return text.encode(encoding)
        except UnicodeEncodeError:
            return text.encode()

    def continued(self, article: Article, plain: bool = False) -> str:
        """Markdown or `plain` text for an article that continues the draft."""
        spell = Article.text if plain else Article.markdown
        if self.text is None:
            return spell(article)
        text, kept = self.text, self.article.blocks
        later = list(article.blocks[len(kept) :])
        if (
            kept
            and len(article.blocks) >= len(kept)
            and (rest := article.blocks[len(kept) - 1].text[len(kept[-1].text) :])
        ):
            if self._break is None:
                later.insert(0, Block("paragraph", rest.strip()))
            else:
                text = text[: self._break] + (rest if plain else _finishing(kept[-1].text, rest)) + text[self._break :]
        if later:
            text += f"{self._closer}\n\n{spell(Article(blocks=tuple(later))).rstrip()}"
        if article.title and not self.article.title:
            text = _titled(text, spell(Article(title=article.title)))
        return text + "\n"

    @cached_property
    def _break(self) -> int | None:
        """Where the last block stops. Notes, link targets or code may follow it."""
        text, (*earlier, last) = self.text or "", self.article.blocks
        wanted = [*(block.text for block in earlier), f"{last.text} {_PROBE}"]
        last_word = re.findall(r"\w+|$", last.text)[-2:][0]
        ends = [line.end() for line in re.finditer(r"^.*\S", text, re.MULTILINE) if last_word in line[0]]
        for end in ends[: -_MOST_TRIED - 1 : -1]:
            blocks = self._read(f"{text[:end]} {_PROBE}{text[end:]}").blocks
            if [block.text for block in blocks] == wanted and blocks[-1].kind != "heading":
                return end
        return None

    @cached_property
    def _closer(self) -> str:
        """What ends a fence, comment or element that the draft leaves open."""
        for closer in ("", *self._closers()):
            if self._read(f"{self.text}{closer}\n\n{_PROBE}.\n").blocks[-1:] == (Block("paragraph", f"{_PROBE}."),):
                return closer
        raise ReadError(f"{self._name} ends inside markup that is not closed. Close it, and continue again.")

    def _closers(self) -> Iterator[str]:
        text = self.text or ""
        found = {closer: text.rfind(opener) for opener, closer in _CLOSERS.items() if opener in text}
        found |= {fence[1]: fence.start() for fence in _FENCE.finditer(text)}
        found |= {f"</{tag[1]}>": tag.start() for tag in _ELEMENT.finditer(text)}
        return ("\n" + closer for closer in sorted(found, key=found.__getitem__, reverse=True)[:_MOST_TRIED])

    def _read(self, text: str) -> Article:
        with TemporaryDirectory() as folder:
            (path := Path(folder, self._name)).write_text(text, encoding="utf-8")
            try:
                return read_draft(path)
            except ReadError:
                return replace(self.article, blocks=())


def _titled(text: str, headline: str) -> str:
    """The title goes below any front matter, which would otherwise become prose."""
    at = len(text) - len(split_front_matter(text)[1].lstrip("\n"))
    return f"{text[:at]}{headline}\n{text[at:]}"


def _finishing(block: str, rest: str) -> str:
    """The rest of a block as Markdown. Emphasis that the draft left open ends with its sentence."""
    first, *others = split_sentences(rest)
    closer = opened[1] if (opened := _OPEN_EMPHASIS.search(block)) else ""
    return _inline(first) + closer + _inline("".join(others))


def _inline(text: str) -> str:
    """As it is spelled in the middle of a line."""
    return Article(blocks=(Block("paragraph", f"a{text}"),)).markdown()[1:].rstrip()
