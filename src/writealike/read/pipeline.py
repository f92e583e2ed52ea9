"""The whole of reading: find the files, read each, choose the posts, and drop what repeats."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from writealike.article import Article, place_of
from writealike.errors import ReadError, counted
from writealike.options import checked
from writealike.read.options import ReadOptions
from writealike.read.post import NotWritingError, Post, Status, UnreadableError, WebPage
from writealike.read.reading import LeftOut, Reading
from writealike.text.spacing import bare_words, one_line

if TYPE_CHECKING:
    from writealike.read.files import File
    from writealike.read.html.site import Site

Source = str | os.PathLike[str]
Sources = Source | Iterable[Source]
Progress = Callable[[int, int], object]

_DEFAULTS = ReadOptions()
_SAMPLE_LENGTH = 80


def read(sources: Sources, options: ReadOptions = _DEFAULTS, on_progress: Progress | None = None) -> Reading:
    """The articles in files, folders, zips or "-", which is standard input, in the order of their sources.

    `on_progress(done, total)` is called as the work goes on. Raises ReadError if nothing usable is found.
    """
    from writealike.read.finder import STANDARD_INPUT
    from writealike.read.repeats import cut_boilerplate, drop_copies
    from writealike.read.selection import left_out, select

    names = list(map(os.fspath, checked("sources", sources, Sequence[Source])))
    checked("options", options, ReadOptions)
    reading = Reading()
    posts = _read_files(names, options, reading, on_progress)
    posts = select(posts, names, options, reading)
    for post in posts:
        _settle_headline(post)
    posts, copies = drop_copies(posts)
    reading.left_out += [left_out(post, "copy of another post") for post in copies]
    cut_boilerplate(posts)
    places = {source: None if source == STANDARD_INPUT else place_of(source) for source in {p.source for p in posts}}
    for post in posts:
        reading.articles.append(_article(post, post.source, places[post.source]))
        reading.left_out += _parts_left_out(post)
        reading.authors.update(post.authors)
    if not reading.articles:
        raise ReadError(_why_nothing(names, reading))
    return reading


def read_as_drafts(source: Source) -> list[Article]:
    """Every post in a source, published or not, even one that is only a title so far."""
    options, reading = ReadOptions(include_private=True), Reading()
    posts = _read_files([os.fspath(source)], options, reading, None)
    for post in posts:
        _settle_headline(post)
    if not posts:
        raise ReadError(_why_nothing([os.fspath(source)], reading))
    return [replace(_article(post, post.source), date=None) for post in posts]


def read_text(text: str, options: ReadOptions = _DEFAULTS) -> list[Article]:
    """The articles in plain text that is already in memory. Blank text has none."""
    from writealike.read.formats.plain_text import text_posts

    return [_article(post, None) for post in text_posts(text, "", options) if post.body.blocks]


def _read_files(names: list[str], options: ReadOptions, reading: Reading, on_progress: Progress | None) -> list[Post]:
    from writealike.read.companions import companions
    from writealike.read.finder import Finder
    from writealike.read.formats.dispatch import Readers
    from writealike.read.formats.recognise import FORMATS, is_media
    from writealike.read.sites.survey import Survey

    posts: list[Post] = []
    with closing(Finder()) as finder, ExitStack() as stack:
        files = list({file.source: file for name in names for file in finder.files(name)}.values())
        passed_over, survey = companions(files), Survey(files)
        sites: Counter[str] = Counter()
        for file in files:
            if file.source not in passed_over and not is_media(file.suffix) and (site := survey.passes_over(file)):
                passed_over[file.source] = f"no content of {site}"
                sites[site] += 1
        reading.warnings += [
            f"Passed over {counted(count, 'file')}: no content of {site} (name one to have it read)"
            for site, count in sites.items()
        ]
        reading.left_out += [LeftOut("unreadable", source, str(error)) for source, error in finder.unreadable]
        reading.left_out += [LeftOut("file", source, reason) for source, reason in passed_over.items() if reason]
        files = [file for file in files if file.source not in passed_over]

        readers, progress = Readers(options, survey), _Progress(files, on_progress)

        @cache
        def web_site() -> Site:
            from writealike.read.html.site import Site

            expected = sum(file.size for file in files if FORMATS.get(file.suffix) == "html")
            return stack.enter_context(closing(Site(expected)))

        for file in files:
            try:
                found = list(progress.following(file, readers.read(file)))
                posts += [web_site().add(each) if isinstance(each, WebPage) else each for each in found]
            except NotWritingError as error:
                reading.left_out.append(LeftOut("file", file.source, str(error)))
            except UnreadableError as error:
                reading.left_out.append(LeftOut("unreadable", file.source, str(error)))
        if any(post.is_page for post in posts):
            posts, failures = web_site().settle(posts)
            reading.left_out += [LeftOut("unreadable", source, fault) for source, fault in failures]
    return posts


class _Progress:
    """Counts bytes, and within a file the characters of its posts, so that one large export moves the bar."""

    def __init__(self, files: list[File], report: Progress | None) -> None:
        self._report = report or (lambda done, total: None)
        self._sizes = {file.source: file.size for file in files}
        self._done, self._total = 0, sum(self._sizes.values())

    def following(self, file: File, found: Iterable[Post | WebPage]) -> Iterator[Post | WebPage]:
        end = self._done + self._sizes[file.source]
        try:
            for each in found:
                if isinstance(each, Post):
                    self._done = min(self._done + each.body.length(), end)
                    self._report(self._done, self._total)
                yield each
        finally:
            self._done = end
            self._report(end, self._total)


def _settle_headline(post: Post) -> None:
    """Tidies title and subtitle, and sees that the body does not open by saying them again."""
    post.title, post.subtitle = one_line(post.title), one_line(post.subtitle)
    if post.verbatim or not (post.title or post.subtitle):
        return
    blocks, headlines = post.body.blocks, {bare_words(post.title), bare_words(post.subtitle)}
    if blocks and blocks[0].kind == "heading":
        while len(blocks) > 1 and bare_words(blocks[0].text) in headlines:
            del blocks[0]
    # Many tools fill in an excerpt from the first words of the body. That is no subtitle.
    if post.subtitle:
        opening = bare_words(" ".join(block.text for block in blocks[:8])[: len(post.subtitle) * 2])
        if opening.startswith(bare_words(post.subtitle)[:200]) or post.subtitle == post.title:
            post.subtitle = None


def _article(post: Post, source: str | None, place: str | None = None) -> Article:
    blocks, private = tuple(post.body.blocks), post.status is not Status.PUBLISHED
    return Article(
        title=post.title,
        subtitle=post.subtitle,
        date=post.date,
        source=source,
        blocks=blocks,
        private=private,
        place=place,
    )


def _parts_left_out(post: Post) -> list[LeftOut]:
    texts: defaultdict[str, list[str]] = defaultdict(list)
    for reason, text in post.body.cuts:
        texts[reason].append(text)
    return [
        LeftOut(
            "part",
            post.source,
            reason,
            one_line(parts[0][:_SAMPLE_LENGTH]) or "",
            sum(len(part.split()) for part in parts),
        )
        for reason, parts in texts.items()
    ]


def _why_nothing(names: list[str], reading: Reading) -> str:
    """One line on what the sources held."""
    where = "standard input" if names == ["-"] else names[0] if len(names) == 1 else counted(len(names), "source")
    unreadable = [each for each in reading.left_out if each.kind == "unreadable"]
    unwanted = [each for each in reading.left_out if each.kind == "file"]
    advice = "give text, Markdown, HTML or a publishing tool's export"
    if tallies := reading.post_tallies():
        remedy = "" if any(each.flag for each in reading.left_out) else "; give other posts, or other options"
        return f"Nothing to learn from in {where}. It holds {'; '.join(tallies)}{remedy}"
    if unreadable:
        others = f" (and {counted(len(unreadable) - 1, 'more file')})" if len(unreadable) > 1 else ""
        return f"Cannot read {unreadable[0].source}{others}: {unreadable[0].reason}"
    if unwanted:
        reasons = "; ".join(dict.fromkeys(each.reason for each in unwanted))
        return f"No writing in {where}, only {counted(len(unwanted), 'file')} passed over ({reasons}); {advice}"
    return f"Nothing to read in {where}: it is empty; {advice}"
