"""Where written articles go: a terminal, a pipe, a file or a folder."""

import json
from collections.abc import Sequence
from pathlib import Path

import click

from writealike import Article
from writealike.cli.output import note
from writealike.learning import read_draft
from writealike.read.files import decode
from writealike.render.files import file_names
from writealike.render.markdown import after_source
from writealike.store import write_text
from writealike.text.phrasing import counted

FORMATS = {"markdown": ".md", "html": ".html", "text": ".txt", "json": ".json"}

_BY_SUFFIX = {suffix: form for form, suffix in FORMATS.items()} | {".htm": "html", ".jsonl": "json"}
_OUR_PAGE = b'<meta name="generator" content="writealike">'


def choose_format(form: str | None, output: str | None) -> str:
    suffix = Path(output or "").suffix.lower()
    if suffix in (".doc", ".docx", ".epub", ".odt", ".pdf", ".rtf"):
        raise click.UsageError(f"writealike cannot make a {suffix} file. Write .html or .md, and convert that.")
    return form or _BY_SUFFIX.get(suffix, "markdown")


class Layout:
    """A format, and the draft that the articles continue, if any."""

    def __init__(self, form: str, draft: str | None) -> None:
        self.form = form
        self.draft = read_draft(draft) if draft else None
        is_text = draft and Path(draft).suffix.lower() in (".md", ".markdown", ".mdx", ".txt")
        self._source = decode(Path(draft).read_bytes()) if draft and is_text else None

    def render(self, articles: Sequence[Article]) -> str:
        if self.form == "html":
            from writealike.render.html import to_page

            return to_page(*articles)
        if self.form == "json":
            return "".join(json.dumps(article.to_dict(), ensure_ascii=False) + "\n" for article in articles)
        if self.form == "text":
            return "\n\n\n".join(article.text() for article in articles)
        if self.draft and self._source:
            return "\n---\n\n".join(after_source(self._source, self.draft, article) for article in articles)
        return "\n---\n\n".join(article.markdown() for article in articles)


def put_articles(articles: Sequence[Article], layout: Layout, output: str | None) -> None:
    if output in (None, "-"):
        click.echo(layout.render(articles), nl=False)
        return
    path = Path(output)
    if path.is_dir() or output.endswith(("/", "\\")) or (len(articles) > 1 and path.suffix.lower() not in _BY_SUFFIX):
        _fill_folder(path, _files(articles, layout))
    else:
        write_text(path, [layout.render(articles)])
    note(f"Wrote {counted(len(articles), 'article')} to {path}")


def _files(articles: Sequence[Article], layout: Layout) -> dict[str, str]:
    if layout.form == "html":
        from writealike.render.html import to_site

        return to_site(articles)
    names = file_names(articles, FORMATS[layout.form])
    return {name: layout.render([article]) for name, article in zip(names, articles, strict=True)}


def _fill_folder(folder: Path, files: dict[str, str]) -> None:
    """The user did not choose these names, so nothing that may be the user's own is written over."""
    for name, text in files.items():
        if (folder / name).exists() and (old := (folder / name).read_bytes()) != text.encode() and _OUR_PAGE not in old:
            raise click.ClickException(
                f"{folder / name} is there already, so nothing was written. Choose an empty folder."
            )
    for name, text in files.items():
        write_text(folder / name, [text])


class Stream:
    """Prints an article as it grows."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._shown = ""

    def show(self, article: Article) -> None:
        text = self._layout.render([article]).rstrip()
        if self._shown.startswith(text):
            return
        if not text.startswith(self._shown):
            note("\n\n[That draft broke a rule. Starting again.]\n")
            self._shown = ""
        click.echo(text[len(self._shown) :], nl=False)
        self._shown = text
