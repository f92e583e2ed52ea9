"""Where written articles go: a terminal, a pipe, a file or a folder."""

import json
from collections.abc import Sequence
from pathlib import Path

import click

from writealike import Article
from writealike.cli.output import counted, note
from writealike.render.files import file_names
from writealike.store import write_text

FORMATS = {"markdown": ".md", "html": ".html", "text": ".txt", "json": ".json"}

_BY_SUFFIX = {suffix: form for form, suffix in FORMATS.items()} | {".htm": "html", ".jsonl": "json"}
_OUR_PAGE = b'<meta name="generator" content="writealike">'


def choose_format(form: str | None, output: str | None) -> str:
    return form or _BY_SUFFIX.get(Path(output or "").suffix.lower(), "markdown")


def render(articles: Sequence[Article], form: str) -> str:
    if form == "html":
        from writealike.render.html import to_page

        return to_page(*articles)
    if form == "json":
        return "".join(json.dumps(article.to_dict(), ensure_ascii=False) + "\n" for article in articles)
    if form == "text":
        return "\n\n\n".join(article.text() for article in articles)
    return "\n---\n\n".join(article.markdown() for article in articles)


def put_articles(articles: Sequence[Article], form: str, output: str | None) -> None:
    if output in (None, "-"):
        click.echo(render(articles, form), nl=False)
        return
    path = Path(output)
    if path.is_dir() or output.endswith(("/", "\\")) or (len(articles) > 1 and path.suffix.lower() not in _BY_SUFFIX):
        _fill_folder(path, _files(articles, form))
    else:
        write_text(path, [render(articles, form)])
    note(f"Wrote {counted(len(articles), 'article')} to {path}")


def _files(articles: Sequence[Article], form: str) -> dict[str, str]:
    if form == "html":
        from writealike.render.html import to_site

        return to_site(articles)
    names = file_names(articles, FORMATS[form])
    return {name: render([article], form) for name, article in zip(names, articles, strict=True)}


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

    def __init__(self, form: str) -> None:
        self._form = form
        self._shown = ""

    def show(self, article: Article) -> None:
        text = render([article], self._form).rstrip()
        if self._shown.startswith(text):
            return
        if not text.startswith(self._shown):
            note("\n\n[That draft broke a rule. Starting again.]\n")
            self._shown = ""
        click.echo(text[len(self._shown) :], nl=False)
        self._shown = text
