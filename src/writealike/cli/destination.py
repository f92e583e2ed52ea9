"""Where written articles go: a terminal, a pipe, a file or a folder."""

from collections.abc import Sequence
from pathlib import Path

import click

from writealike import Article
from writealike.api.manuscript import Manuscript
from writealike.cli.shared import note
from writealike.errors import OptionError, counted
from writealike.render.formats import FORMATS, MARKDOWN_BREAK
from writealike.store.output import check_output, file_names, holds, write_folder, write_output

_BY_SUFFIX = {suffix: name for name, form in FORMATS.items() for suffix in form.suffixes}


class Destination:
    """A format and a place, which are checked before anything is written."""

    def __init__(self, form: str | None, output: str | None, n: int, draft: Path | None, force: bool) -> None:
        self._path = path = None if output in (None, "-") else Path(output)
        suffix = path.suffix.lower() if path else ""
        if suffix in (".doc", ".docx", ".epub", ".odt", ".pdf", ".rtf"):
            raise click.UsageError(f"writealike cannot make a {suffix} file. Write .html or .md, and convert that.")
        self.manuscript = Manuscript(draft) if draft else None
        self._is_draft = bool(draft and path and path.exists() and draft.exists() and path.samefile(draft))
        # The formats that keep every letter of the draft, its own first.
        self._keeping = ["text"] * bool(self.manuscript and self.manuscript.is_plain) + ["markdown"]
        is_in_place = self._is_draft and self.manuscript and self.manuscript.text
        self.form = form or (self._keeping[0] if is_in_place else _BY_SUFFIX.get(suffix, "markdown"))
        self._is_folder = bool(
            path and (path.is_dir() or str(output).endswith(("/", "\\")) or (n > 1 and suffix not in _BY_SUFFIX))
        )
        self._force = force
        if self._is_draft and not force and not self._finished_in_place():
            raise OptionError(f"Finishing {path} in place as {self.form} would lose some of it. Give -o another path.")
        if path and not self._is_folder:
            check_output(path, force or self._is_draft)
        elif path and self.form == "html":
            check_output(path / "index.html", force)

    def _finished_in_place(self) -> Manuscript | None:
        is_kept = self._is_draft and self.form in self._keeping and self.manuscript and self.manuscript.is_intact()
        return self.manuscript if is_kept else None

    def render(self, articles: Sequence[Article]) -> str:
        if self.manuscript and self.form in self._keeping:
            return MARKDOWN_BREAK.join(self.manuscript.continued(each, self.form == "text") for each in articles)
        return FORMATS[self.form].render(articles)

    def put(self, articles: Sequence[Article]) -> None:
        if not self._path:
            click.echo(self.render(articles), nl=False)
            return
        if self._is_folder:
            write_folder(self._path, self._files(self._path, articles), force=self._force)
        elif draft := self._finished_in_place():
            # The user may have gone on typing while a neural engine wrote.
            force = self._force or not self._path.exists() or draft.saved == self._path.read_bytes()
            write_output(self._path, [draft.encode(self.render(articles))], force=force, is_users=True)
        else:
            write_output(self._path, [self.render(articles).encode()], force=self._force, is_users=self._is_draft)
        note(f"Wrote {counted(len(articles), 'article')} to {self._path}")

    def _files(self, folder: Path, articles: Sequence[Article]) -> dict[str, str]:
        """What is in the folder stays, and an article whose name is taken gets another."""
        from writealike.render.html import INDEX, to_index, to_page

        texts = [to_page(a, index=INDEX) if self.form == "html" else self.render([a]) for a in articles]

        def is_free(name: str, number: int) -> bool:
            return self._force or not (folder / name).exists() or holds(folder / name, texts[number])

        names = file_names(articles, FORMATS[self.form].suffixes[0], is_free)
        files = dict(zip(names, texts, strict=True))
        if self.form == "html":
            files[INDEX] = to_index(dict(zip(names, articles, strict=True)), folder)
        return files


class Stream:
    """Prints an article as it grows."""

    def __init__(self, destination: Destination) -> None:
        self._destination = destination
        self._shown = ""

    def show(self, article: Article) -> None:
        text = self._destination.render([article]).rstrip()
        if self._shown.startswith(text):
            return
        if not text.startswith(self._shown):
            note("\n\n[That draft broke a rule. Starting again.]\n")
            self._shown = ""
        click.echo(text[len(self._shown) :], nl=False)
        self._shown = text
