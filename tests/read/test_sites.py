"""Each generator's folder. A file whose name or text holds "open" is published, and no other is."""

# ruff: noqa: E501
import json

import pytest
from read.shapes import only, outline, titles

from writealike.read import ReadOptions, read


def post(*fields, toml=False):
    """The file's path is put in place of PATH, so that each text is its own."""
    fence, title = ("+++", 'title = "PATH"') if toml else ("---", "title: PATH")
    return "\n".join([fence, title, *fields, fence, "The words of PATH."])


PAGE = "<html><body><main><h1>Built</h1><p>The words of a built page or a template, PATH.</p></main>"
SITES = {
    "jekyll": {
        "_config.yml": "include: [_pages]\nexclude: [notes, '*.bak.md']\ncollections:\n  essays: {output: true}\n  people: {}\n"
        "defaults:\n- scope: {path: _posts/diary}\n  values: {published: false}\n"
        "- scope: {path: '', type: pages}\n  values: {layout: page}",
        "_posts/2024-01-01-open.md": post(),
        "_posts/2024-01-02-open.html": post(),
        "travel/_posts/2024-01-03-open.md": "The words of PATH.",
        "_posts/diary/2024-01-04-a.md": post(),
        "_posts/diary/2024-01-05-open.md": post("published: true"),
        "_posts/undated.md": post(),
        "_posts/2024-01-06-a.bak.md": post(),
        "_essays/open.md": post(),
        "_pages/open.md": post(),
        "_posts/notes/2024-01-07-open.md": post(),
        "open.md": post(),
        "_people/ann.md": post(),
        "_drafts/a.md": post(),
        "notes/a.md": post(),
        "todo.md": "The words of PATH.",
        "index.md": post("layout: home"),
        "tags.html": post(),
        "_data/quotes.json": json.dumps([{"text": "The words of another."}]),
        "_site/a.html": PAGE,
        "vendor/bundle/minima/_posts/2016-01-01-a.md": post(),
    },
    "hexo": {
        "_config.yml": "title: A",
        "scaffolds/post.md": post(),
        "source/_posts/open.md": post(),
        "source/_drafts/a.md": post(),
        "public/a.html": PAGE,
    },
    "hugo": {
        "hugo.toml": "ignoreFiles = ['\\.old\\.md$']\n[[cascade]]\ndraft = true\n[cascade.target]\npath = '{/ideas,/ideas/**}'\n"
        "[[cascade]]\n[cascade.build]\nrender = 'never'\n[cascade.target]\nkind = 'term'",
        "content/_index.md": post(),
        "content/open.md": post("expiryDate: 2999-01-01"),
        "content/posts/open/index.md": post(),
        "content/posts/open/aside.md": post(),
        "content/posts/a.old.md": post(),
        "content/posts/b.md": post("unpublishdate: 2020-01-01"),
        "content/posts/c/index.md": post("headless: true"),
        "content/posts/d.md": post("build: {render: link}"),
        "content/posts/e.md": post("date: 2020-01-01", "publishDate: 2999-01-01"),
        "content/posts/data.csv": "text\nThe words of another.",
        "content/ideas/a.md": post(),
        "content/diary/_index.md": post("cascade:", "- draft: true"),
        "content/diary/2020/a.md": post(),
        "content/diary/open.md": post("draft: false"),
        "static/a.html": PAGE,
        "public/a/index.html": PAGE,
        "_vendor/example.com/theme/content/a.md": post(),
    },
    "zola": {
        "config.toml": 'base_url = "https://example.com"\nignored_content = ["*.wip.md"]',
        "content/blog/_index.md": post("render = false", toml=True),
        "content/blog/open.md": post(toml=True),
        "content/blog/a.wip.md": post(toml=True),
        "content/blog/b.md": post("render = false", toml=True),
        "content/later/_index.md": post("draft = true", toml=True),
        "content/later/deep/a.md": post("draft = false", toml=True),
        "content/quiet/_index.md": post("hidden = true", toml=True),
        "content/quiet/deep/a.md": post(toml=True),
        "content/quiet/open.md": post("hidden = false", toml=True),
        "content/blog/c.md": post("[taxonomies]", 'tags = ["draft"]', toml=True),
        "templates/page.html": PAGE,
    },
    "eleventy": {
        "eleventy.config.js": 'export default function (c) { c.ignores.add("src/scraps/**"); }\n'
        'export const config = { dir: { input: "src", output: "out" } };',
        ".eleventyignore": "# Not these\nsrc/notes/\n",
        "src/posts/posts.json": '{"tags": "posts"}',
        "src/posts/open.md": post(),
        "src/posts/a.md": post("permalink: false"),
        "src/posts/b.md": post(),
        "src/posts/b.11tydata.json": '{"permalink": false}',
        "src/diary/diary.11tydata.js": "export default { permalink: false };",
        "src/diary/a.md": post(),
        "src/later/later.json": '{"permalink": false}',
        "src/later/deep/a.md": post(),
        "src/notes/a.md": post(),
        "src/scraps/a.md": post(),
        "src/_includes/a.md": post(),
        "src/_data/quotes.json": json.dumps([{"text": "The words of another."}]),
        "docs/a.md": post(),
        "out/a.html": PAGE,
    },
    "astro": {
        "astro.config.mjs": "export default {}",
        "src/content/blog/open.mdx": post(),
        "src/pages/open.md": post(),
        "src/content/blog/_a.md": post(),
        "src/content/blog/_later/a.md": post(),
        "src/content/blog/b.md": post("pubDate: Jul 08 2999"),
        "src/content/authors/ann.json": '{"text": "The words of another."}',
        "dist/a.html": PAGE,
        "public/a.txt": "The words of PATH.",
    },
    "quarto": {
        "_quarto.yml": "project:\n  output-dir: docs\n  render: ['*.qmd', '!scraps/']\nwebsite:\n  title: A\n"
        "metadata-files: [drafts.yml]",
        "drafts.yml": "website:\n  drafts: [posts/listed/index.qmd]",
        "index.qmd": post("listing: {contents: posts}"),
        "posts/open/index.qmd": post(),
        "posts/open/index.html.md": post(),
        "posts/open/_part.qmd": post(),
        "posts/open/data.csv": "text\nThe words of another.",
        "posts/listed/index.qmd": post(),
        "posts/later/_metadata.yml": "draft: true",
        "posts/later/a/index.qmd": post(),
        "scraps/a.qmd": post(),
        "todo.md": post(),
        "docs/a.html": PAGE,
        "_freeze/posts/open/index/execute-results/html.json": '{"markdown": "The words again."}',
        "_extensions/ann/thing/example.qmd": post(),
    },
    "a quarto book": {
        "_quarto.yml": "book:\n  chapters:\n  - open.qmd\n  - part: One\n    chapters: [one/open.qmd, late.qmd]\n"
        "  appendices: [end/open.qmd]",
        "_quarto-production.yml": "website:\n  drafts: [late.qmd]",
        **dict.fromkeys(["open.qmd", "one/open.qmd", "end/open.qmd", "late.qmd", "cut.qmd"], post()),
    },
    "pelican": {
        "pelicanconf.py": "import os\nPATH = 'posts'\nDEFAULT_METADATA = {'status': 'draft'}\nTHEME = os.getcwd()",
        "posts/open.md": "Title: PATH\nStatus: published\n\nThe words of PATH.",
        "posts/open.rst": "PATH\n##################\n\n:status: published\n\nThe words of PATH.",
        "posts/a.md": "Title: PATH\nDate: 2024-01-01\n\nThe words of PATH.",
        "posts/b.rst": "PATH\n##################\n:status: hidden\n\nThe words of PATH.",
        "theme/templates/base.html": PAGE,
        "output/drafts/a.html": PAGE,
    },
    "obsidian": {
        ".obsidian/templates.json": '{"folder": "Meta/Forms"}',
        ".obsidian/app.json": '{"userIgnoreFilters": ["Old/", "/^Sec.*t/"]}',
        "Secret/a.md": post(),
        "Clippings/a.md": post(),
        "Essays/CLAUDE.md": post(),
        "Essays/a.sync-conflict-20240101-101010-ABCDEFG.md": post(),
        "Essays/clipped.md": post("source: https://example.com/a", "tags: [clippings]"),
        "Press/open.md": post("tags: [clippings]"),
        "Essays/highlights.md": "# A book\n\n![rw-book-cover](a.png)\n\nThe words of PATH.",
        "Essays/kindle.md": post("kindle-sync: {bookId: 1}"),
        "Essays/board.md": post("kanban-plugin: basic"),
        "Essays/nested.md": post("tags: [status/draft]"),
        "Essays/inline.md": "The words of PATH. #private",
        "Code/open.md": "The words of PATH, #drafting.\n\n```\nclass A { #private }\n```",
        "Essays/open.md": "The words of PATH.",
        "Meta/Forms/a.md": post(),
        "Old/a.md": post(),
        "a.excalidraw.md": post(),
        "Clippings.txt": "The words of another.",
    },
    "a vault that marks some notes": {
        ".obsidian/app.json": "{}",
        "Essays/open.md": post("publish: true"),
        "Diary/a.md": post(),
        "Diary/_index.md": "",
    },
}
WITHOUT_CONFIG = {
    "jekyll": ["_posts/2024-01-01-open.md", "_site/a.html"],
    "hugo": [
        "content/open.md",
        "layouts/a.html",
        "themes/a/exampleSite/content/a.md",
        "themes/a/exampleSite/hugo.toml",
    ],
    "zola": ["content/open.md", "templates/a.html"],
    "eleventy": ["open.md", "_includes/a.njk", "_site/a.html"],
    "astro": ["src/content/blog/open.md", "src/content/blog/_a.md", "dist/a.html"],
    "quarto": ["posts/open/index.qmd", "posts/open/_a.qmd", "docs/a.html"],
    "pelican": ["content/open.md", "themes/a/templates/a.html"],
}
SITES |= {
    f"{name} without its config": {path: PAGE if path.endswith(".html") else post() for path in paths}
    for name, paths in WITHOUT_CONFIG.items()
}


def files_of(name):
    return {path: text if path.endswith(".py") else text.replace("PATH", path) for path, text in SITES[name].items()}


def is_open(path):
    return (
        path.rpartition("/")[2].startswith("open.")
        or "-open." in path
        or path.endswith(("open/index.md", "open/index.qmd"))
    )


def paths(reading, folder):
    return sorted(article.source.partition(f"/{folder}/")[2] for article in reading.articles)


@pytest.mark.parametrize("folder", ["site", "site.zip"])
@pytest.mark.parametrize("name", SITES)
def test_a_site_gives_what_it_publishes(save, name, folder):
    reading = read(save({f"blog/{path}": text for path, text in files_of(name).items()}, folder))
    assert paths(reading, "blog") == sorted(filter(is_open, SITES[name]))
    assert not [each for each in reading.left_out if each.kind == "unreadable"]


@pytest.mark.parametrize("name", SITES)
def test_no_flag_takes_templates_data_or_built_pages(save, name):
    reading = read(save(files_of(name)), ReadOptions(include_private=True))
    assert not [
        article for article in reading.articles if "built page" in article.text() or "another" in article.text()
    ]


@pytest.mark.parametrize(
    ("name", "part"),
    [("hugo", "content"), ("hugo", "content/diary"), ("jekyll", "_posts"), ("quarto", "posts"), ("eleventy", "src")],
)
def test_part_of_a_site_is_under_the_same_rules(save, name, part):
    folder = save(files_of(name), "site") / part
    expected = sorted(path for path in SITES[name] if is_open(path) and path.startswith(f"{part}/"))
    assert paths(read(folder), "site") == expected


def test_a_named_file_inherits_its_sections_status(save):
    files = save(files_of("hugo"), "site").glob("content/diary/**/*.md")
    assert paths(read(files), "site") == ["content/diary/open.md"]


def test_marks_for_publishing_hold_for_all_that_is_given(save, monkeypatch):
    vault = save(files_of("a vault that marks some notes"), "vault")
    assert titles(read([vault / "Essays", vault / "Diary"])) == ["Essays/open.md"]
    monkeypatch.chdir(save({"a/open.md": post("publish: true"), "b.md": "Not marked."}))
    assert titles(read(".")) == ["PATH"]


def test_a_sites_built_pages_are_read_if_they_are_asked_for(save):
    assert titles(read(save(files_of("hugo")) / "public")) == ["Built"]


def test_a_stray_config_file_does_not_make_a_site(save):
    folder = save({"_config.yml": "title: A", "essays/a.md": "One.", "essays/b.txt": "Two."})
    assert len(read(folder / "essays").articles) == 2


def test_a_document_among_a_sites_files_is_no_post(save, tmp_path):
    inner = save({"a.txt": "The words of another."}, "inner.zip").read_bytes()
    reading = read(save({"hugo.toml": "", "content/a.md": post(), "static/inner.zip": inner}))
    assert (len(reading.articles), reading.notes()) == (
        1,
        ["Passed over 2 files: no content of a Hugo site (name one to have it read)"],
    )


def test_outside_a_site_too_the_built_page_of_a_draft_is_that_draft(read_export):
    text = "I haven't told the committee that I am resigning."
    page = f"<html><h1>Leaving</h1><p>{text.replace(chr(39), '’')}</p>"
    reading = read_export({"a.txt": "Open.", "leaving.md": f"---\ndraft: true\n---\n{text}", "www/b.html": page})
    assert reading.notes() == ["Left out 2 posts: draft (--include-private takes them)"]


def test_restructured_text(read_file, tmp_path, capsys):
    (tmp_path / "secret.txt").write_text("SECRET")
    text = f"""Leeks
#####

:date: 2024-03-01 10:20
:summary: Why they
   matter

They *like* `water <https://example.com>`_, see :doc:`the plan <plan>` [#]_.

.. include:: {tmp_path / "secret.txt"}

.. csv-table::
   :file: {tmp_path / "secret.txt"}

.. A SECRET comment.

.. youtube:: SECRET

Sowing
======

- Early::

    sow()

He said:

    Never again.

.. [#] A note.
"""
    article = only(read_file("a.rst", text))
    assert (article.title, article.subtitle, article.date) == ("Leeks", "Why they matter", "2024-03-01")
    expected = ["They like water, see the plan.", "## Sowing", "- Early:", "He said:", "> Never again."]
    assert outline(article) == expected
    assert capsys.readouterr() == ("", "")
