"""Finds the sites among the files, and says for each file what its site makes of it."""

import fnmatch
import glob
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from writealike.read.dates import date_in_path
from writealike.read.fields import SUBTITLE, TITLE, Fields, plain_name
from writealike.read.files import Directory, File, Zipped
from writealike.read.post import Body, OptIn, Post, Status, strictest
from writealike.read.sites.generators import GENERATORS, Generator
from writealike.read.sites.settings import is_within, read_settings, text_of_file

# The names with which any mark begins, so that one search rules out most folders.
_FIRST_NAMES = re.compile(
    "|".join({fnmatch.translate(re.split(r"[/+]|\?\w", mark)[0]) for each in GENERATORS for mark in each.marks.split()})
)
_REPOSITORY_PAGE = re.compile(
    r"(?i:readme|licen[sc]e|changelog|contributing|code_of_conduct|agents|claude)\..*|.*/(?:AGENTS|CLAUDE)\.md"
)
_INDEX = re.compile(r"(?:(?:.*/)?_index|(?:pages/)?(?:index|404))\.[^/]*")


@dataclass(slots=True)
class Placing:
    """What the folders around a file say about it. Its own front matter overrules `defaults`, but not `status`."""

    defaults: dict[str, Any] = field(default_factory=dict)
    status: Status = Status.PUBLISHED
    needs_front_matter: bool = False
    is_index: bool = False
    is_note: bool = False
    title: str | None = None
    notes: str | None = None
    """Names the notes among which some may be marked for publishing."""

    def post(self, own: Fields, source: str) -> Post:
        """The post that has this front matter, as yet without its body."""
        post = (Fields(self.defaults | own.values) if self.defaults else own).post(source, Body())
        if self.needs_front_matter and not own.values:
            post.status = strictest([post.status, Status.UNRENDERED])
        if self.notes is not None:
            post.opt_in = OptIn(self.notes, own.opts_in(), Status.UNMARKED)
        return post


class Survey:
    """Sites are looked for above a source too, so that a part of one is read under the same rules."""

    def __init__(self, files: list[File]) -> None:
        self._roots: dict[tuple[str, ...], list[_Site]] = {(): []}
        # A site that none of the files belongs to is something else, or is not what the user asked for.
        self._in_use = {site for file in files for site in self._sites(file.folder) if site.is_content(file)}

    def passes_over(self, file: File) -> str | None:
        """The kind of site that a file lies in without being its content."""
        if isinstance(file, Zipped) and (name := self.passes_over(file.container)):
            return name
        site = self._site(file)
        return site.generator.name if site and site.governs(file) and not site.is_content(file) else None

    def placing(self, file: File) -> Placing:
        site = self._site(file)
        placing = site.placing(file) if site else Placing()
        if site and site.generator.is_vault:
            placing.notes = "/".join(site.root.path)
        elif site is None or site.generator.holds_notes:
            given = file.folder.path[: max(len(file.folder.path) - len(file.folders or ()), 1)]
            placing.notes = "" if file.is_named else "/".join(given)
        return placing

    def _site(self, file: File) -> _Site | None:
        """The outermost, as a theme may hold a sample site. A vault may hold a real one."""
        sites = [site for site in self._sites(file.folder) if site in self._in_use]

        def doubt(site: _Site) -> tuple[bool, ...]:
            return site.generator.holds_notes, not site.generator.is_vault, not site.governs(file)

        return min(sites, key=doubt, default=None)

    def _sites(self, folder: Directory) -> list[_Site]:
        if folder.path not in self._roots:
            for each in folder.lineage():
                if each.path not in self._roots:
                    own = [_Site(each, generator)] if (generator := _generator_of(each)) else []
                    self._roots[each.path] = self._roots[each.path[:-1]] + own
        return self._roots[folder.path]


def _generator_of(folder: Directory) -> Generator | None:
    if not any(map(_FIRST_NAMES.match, folder.names)):
        return None
    fitting = (
        generator
        for generator in GENERATORS
        if any(all(_has(folder, path) for path in mark.split("+")) for mark in generator.marks.split())
    )
    return next(fitting, None)


def _has(folder: Directory, path: str) -> bool:
    first, _, rest = path.partition("/")
    if inside := re.fullmatch(r"(.*)\?(\w+)", first):
        return inside[2] in text_of_file(folder.file(inside[1]))
    return any(not rest or _has(folder.child(name), rest) for name in fnmatch.filter(folder.names, first))


def _strings(values: list[Any]) -> list[str]:
    """The paths in some settings, which may nest as a book's parts and chapters do. YAML can repeat a list by name."""
    strings, waiting, seen = [], values[::-1], set()
    while waiting:
        if isinstance(value := waiting.pop(), str):
            strings += [value] * bool(value.strip("./ "))
        elif isinstance(value, list | tuple | dict) and id(value) not in seen:
            seen.add(id(value))
            waiting += reversed(value.values() if isinstance(value, dict) else value)
    return strings


@dataclass(eq=False)
class _Site:
    root: Directory
    generator: Generator
    _known: dict[tuple[tuple[str, ...], str], list[Fields]] = field(default_factory=dict)

    def is_content(self, file: File) -> bool:
        path, below = self._paths(file)
        if below is None or _REPOSITORY_PAGE.fullmatch(path) or not re.fullmatch(self.generator.content, below.lower()):
            return False
        if self._is_listed(file, self._not_content):
            return False
        # Knitting leaves a post's Markdown or HTML beside its source.
        stem = re.sub(r"(?:\.html)?\.(?:md|markdown|html)$", "", file.source.rpartition("/")[2])
        return not any(f"{stem}.{suffix}" in file.folder.names for suffix in ("qmd", "Rmd", "rmd", "Rmarkdown"))

    def governs(self, file: File) -> bool:
        """Whether the rules of layout apply. A stray config file far above a folder says nothing about that."""
        path, below = self._paths(file)
        if file.folders is None:
            return False
        return path.count("/") <= len(file.folders) or below not in (None, path) or "posts/" in path

    def placing(self, file: File) -> Placing:
        path, below = self._paths(file)
        rules, name = self.generator, (below or path).lower()
        stem = posixpath.splitext(file.source.rpartition("/")[2])[0]
        placing = Placing(is_index=bool(_INDEX.fullmatch(name)))
        if rules.is_vault:
            is_daily = date_in_path(stem) and len(stem) == len("YYYY-MM-DD")
            placing = Placing(title=None if is_daily else stem, is_note=True)
        statuses = [Status.DRAFT] * self._is_listed(file, self._drafts)
        statuses += [Status.UNRENDERED] * self._is_ignored(file)
        if self.governs(file) or (file.is_named and below not in (None, path)):
            statuses += [Status.UNRENDERED] * bool(re.fullmatch(rules.unrendered, self._without_collection(name)))
            placing.needs_front_matter = bool(re.fullmatch(rules.needs_front_matter, name))

        inherited = [*self._scoped(file, [self._settings.find(each) for each in rules.defaults.split()])]
        for folder in file.folder.lineage()[len(self.root.path) - 1 :]:
            inherited += self._data(folder, rules.folder_data)
            if rules.has_bundles:
                for section in self._data(folder, "_index.*"):
                    inherited += self._scoped(file, [section.find("cascade")])
                    if (hidden := section.find("hidden")) is not None:
                        inherited.append(Fields({"hidden": hidden}))
                    statuses += [Status.DRAFT] * section.says("draft")
                statuses += [Status.UNRENDERED] * self._is_resource(file, folder)
        inherited += (read_settings(file.folder.file(each.format(stem))) for each in rules.page_data.split())
        for fields in inherited:
            placing.defaults |= fields.values
        if not rules.page_data:
            placing.defaults = {name: each for name, each in placing.defaults.items() if name not in TITLE + SUBTITLE}
        placing.status = strictest(statuses)
        return placing

    def _paths(self, file: File) -> tuple[str, str | None]:
        """A file's path from the root, and from the content folder if it is in that."""
        path = "/".join([*file.folder.path[len(self.root.path) :], file.source.rpartition("/")[2]])
        return path, path.removeprefix(self._content) if path.startswith(self._content) else None

    def _is_listed(self, file: File, patterns: list[str]) -> bool:
        return any(is_within(path, pattern) for pattern in patterns for path in self._paths(file) if path)

    def _is_ignored(self, file: File) -> bool:
        only = self._words(self.generator.only)
        wanted = [each for each in only if not each.startswith("!")]
        unwanted = [each[1:] for each in only if each.startswith("!")]
        if self._is_listed(file, self._ignored + unwanted) or (wanted and not self._is_listed(file, wanted)):
            return True
        names = " ".join(name for name in self.generator.ignored.split() if name.endswith("~"))
        path = self._paths(file)[0]
        searches = [(expression, "/" + path) for expression in self._words(names)]
        if self.generator.is_vault:  # Obsidian writes its expressions between slashes.
            searches += [(f"(?i){each[1:-1]}", path) for each in self._ignored if re.fullmatch("/.+/", each)]
        for expression, subject in searches:
            with suppress(re.error):
                if re.search(expression, subject):
                    return True
        return False

    def _is_resource(self, file: File, folder: Directory) -> bool:
        """In a folder with an index.md, other Markdown is only there for that page to draw on."""
        is_index = folder.path == file.folder.path and file.name.startswith("index.")
        is_below_top = len(folder.path) > len(self.root.path) + self._content.count("/")
        is_bundle = (
            is_below_top and not self._data(folder, "_index.*") and self._data(folder, "index.*md index.markdown")
        )
        return bool(is_bundle) and not is_index

    def _without_collection(self, path: str) -> str:
        """A path without the folders that the settings have rendered in spite of their underscore."""
        collections = Fields.of(self._settings.find(self.generator.collections))
        names = [name for name, each in collections.values.items() if Fields.of(each).says("output")]
        wanted = {*names, *map(plain_name, self._words(self.generator.included))} - {"posts"}
        return "/".join(part for part in path.split("/") if not (part.startswith("_") and plain_name(part) in wanted))

    def _scoped(self, file: File, settings: list[Any]) -> Iterator[Fields]:
        """The tables of front matter that apply to a file, the narrowest last."""
        tables = [Fields.of(each) for value in settings for each in (value if isinstance(value, list) else [value])]
        scopes = [Fields.of(table.find("scope") or table.find("target")) for table in tables]
        kind = re.search(r"(?:^|/)_(\w+)/", self._paths(file)[0])
        facts = {"kind": "page", "environment": "production", "type": kind[1] if kind else "pages"}
        pairs = zip(scopes, tables, strict=True)
        for scope, table in sorted(pairs, key=lambda pair: len(pair[0].text(["path"]) or "")):
            fits = all(is_within(fact, scope.text([name]) or "*") for name, fact in facts.items())
            if fits and self._is_listed(file, [scope.text(["path"]) or "*"]):
                yield Fields.of(table.find("values") or table.values)

    def _data(self, folder: Directory, names: str) -> list[Fields]:
        if (folder.path, names) not in self._known:
            globs = (each.replace("{}", glob.escape(folder.path[-1])) for each in names.split())
            files = (folder.file(name) for each in globs for name in fnmatch.filter(folder.names, each))
            self._known[folder.path, names] = list(map(read_settings, files))
        return self._known[folder.path, names]

    def _words(self, settings: str) -> list[str]:
        values = (self._settings.find(name) for name in settings.split())
        return _strings([list(value) if isinstance(value, dict) else value for value in values])

    @cached_property
    def _drafts(self) -> list[str]:
        configs = (self._settings, *self._data(self.root, self.generator.profiles))
        return _strings([config.find(self.generator.drafts) for config in configs])

    @cached_property
    def _settings(self) -> Fields:
        """Quarto's `metadata-files` names further config files."""
        merged: dict[str, Any] = {}
        for name in (names := self.generator.configs.split()):
            settings = read_settings(self.root.file(name))
            for key, value in settings.values.items():
                known = merged.setdefault(key, value)
                if isinstance(known, dict) and isinstance(value, dict):
                    merged[key] = value | known
            if isinstance(more := settings.find("metadata-files"), list):
                names += [each for each in more if isinstance(each, str) and each not in names and ".." not in each]
        return Fields(merged)

    @cached_property
    def _content(self) -> str:
        """The content folder, as a prefix of paths."""
        names = map(posixpath.normpath, self._words(self.generator.content_setting))
        folders = (*names, *self.generator.content_folders.split())
        return next((f"{name}/" for name in folders if _has(self.root, name)), "")

    @cached_property
    def _not_content(self) -> list[str]:
        return self._words(self.generator.not_content)

    @cached_property
    def _ignored(self) -> list[str]:
        """A file's name matches at any depth, and in an ignore file so does a folder's."""
        names = " ".join(name for name in self.generator.ignored.split() if not name.endswith("~"))
        texts = (text_of_file(self.root.file(name)) for name in self.generator.ignore_files.split())
        lines = [line.strip() for text in texts for line in text.splitlines() if re.match(r"[^#!\s]", line)]
        anywhere = [*(each for each in self._words(names) if "." in each), *lines]
        return [*self._words(names), *lines, *(f"**/{each}" for each in anywhere if "/" not in each.rstrip("/"))]
