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
from writealike.read.files import decode
from writealike.text.sentences import split_sentences

_SUFFIXES = (".md", ".markdown", ".mdx", ".qmd", ".txt", "")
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
        is_text = path.suffix.lower() in _SUFFIXES and path.is_file()
        self.text = re.sub(r"\r\n?", "\n", decode(path.read_bytes())).rstrip() if is_text else None
        """None for a format that new text cannot be put into."""

    def continued(self, article: Article) -> str:
        """Markdown for an article that continues the draft."""
        if self.text is None:
            return article.markdown()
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
                text = text[: self._break] + _finishing(kept[-1].text, rest) + text[self._break :]
        if later:
            text += f"{self._closer}\n\n{Article(blocks=tuple(later)).markdown().rstrip()}"
        if article.title and not self.article.title:
            text = self._titled(text, article.title)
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

    def _titled(self, text: str, title: str) -> str:
        """The title goes below any front matter."""
        front = re.match(r"(---|\+\+\+)\n.*?\n\1\n+|", text, re.DOTALL)
        at = front.end() if front else 0
        return f"{text[:at]}{Article(title=title).markdown()}\n{text[at:]}"

    def _read(self, text: str) -> Article:
        with TemporaryDirectory() as folder:
            (path := Path(folder, self._name)).write_text(text, encoding="utf-8")
            try:
                return read_draft(path)
            except ReadError:
                return replace(self.article, blocks=())


def _finishing(block: str, rest: str) -> str:
    """The rest of a block as Markdown. Emphasis that the draft left open ends with its sentence."""
    first, *others = split_sentences(rest)
    closer = opened[1] if (opened := _OPEN_EMPHASIS.search(block)) else ""
    return _inline(first) + closer + _inline("".join(others))


def _inline(text: str) -> str:
    """As it is spelled in the middle of a line."""
    return Article(blocks=(Block("paragraph", f"a{text}"),)).markdown()[1:].rstrip()
