"""Reading's accuracy and speed, beside trafilatura.

    python benchmarks/reading.py CORPORA [site] [large] [formats] [text] [scale]

CORPORA holds devault/html, devault/md, devault/feed and tinyshakespeare/input.txt.
"""

import argparse
import html
import itertools
import json
import os
import random
import re
import string
import tempfile
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path

from harness import seconds, sotu_addresses
from reading_reference import is_among, markdown_prose, word_f1

from writealike.article import Article
from writealike.read import ReadOptions, read, read_text

POSTS, BYTES_A_POST = 10_000, 10_000


def body(article: Article) -> str:
    return "\n".join(block.text for block in article.blocks)


def by_slug(articles: list[Article]) -> dict[str, Article]:
    return {Path(article.source or "").stem: article for article in articles}


def peer(page: Path) -> str:
    import trafilatura

    return trafilatura.extract(page.read_bytes(), include_comments=False, include_tables=False) or ""


def site(corpora: Path) -> None:
    """The pages of one blog against the Markdown that they were made from."""
    folder = corpora / "devault/html"
    pages = sorted(folder.rglob("*.html"))
    markdown = {path.stem: markdown_prose(path.read_text()) for path in (corpora / "devault/md").glob("*.md")}
    wanted = {page: markdown[page.stem] for page in pages if page.stem in markdown}

    ours, theirs = seconds(lambda: read(folder), 5), seconds(lambda: list(map(peer, pages)), 5)
    rates = f"{len(pages) / ours:.0f}, trafilatura {len(pages) / theirs:.0f}"
    print(f"pages a second: {rates}: {theirs / ours:.1f} times")
    print(f"trafilatura: F1 {word_f1((peer(page), prose.text) for page, prose in wanted.items()):.4f}")

    together = by_slug(read(folder).articles)
    alone = by_slug([read(page).articles[0] for page in wanted if page.stem in together])
    for name, articles in (("pages together", together), ("each page alone", alone)):
        pairs = [(articles.get(page.stem, Article()), prose) for page, prose in wanted.items()]
        headings = [
            is_among(heading, (block.text for block in article.blocks if block.kind == "heading"))
            for article, prose in pairs
            for heading in prose.headings
        ]
        quotes = [
            is_among(quote, [" ".join(block.text for block in article.blocks if block.kind == "quote")])
            for article, prose in pairs
            for quote in prose.quotes
        ]
        print(
            f"{name}: F1 {word_f1((body(article), prose.text) for article, prose in pairs):.4f} over "
            f"{len(pairs)} pages, headings {sum(headings)}/{len(headings)}, quotes {sum(quotes)}/{len(quotes)}"
        )


def large(corpora: Path) -> None:
    """That blog ten times over, each copy enciphered so that it is no repeat, on all cores and on one."""
    with tempfile.TemporaryDirectory() as name:
        for key, page in itertools.product(range(10), sorted((corpora / "devault/html").rglob("*.html"))):
            letters = string.ascii_lowercase
            cipher = str.maketrans(letters, letters[key:] + letters[:key])
            pieces = re.split(r"(<[^>]*>|&#?\w+;)", page.read_text())
            pieces[::2] = [text if len(text) < 100 else text.translate(cipher) for text in pieces[::2]]
            Path(name, f"{key}-{page.name}").write_text("".join(pieces))
        pages = sorted(Path(name).iterdir())
        sample, cores = pages[::5], os.sched_getaffinity(0)
        theirs = len(sample) / seconds(lambda: list(map(peer, sample)), 2)
        print(f"{len(pages):,} pages, {len(read(name).articles):,} articles; trafilatura: {theirs:.0f} a second")
        for chosen in ({min(cores)}, cores):
            os.sched_setaffinity(0, chosen)
            ours = len(pages) / seconds(lambda: read(name))
            print(f"on {len(chosen)} of the cores: {ours:.0f} pages a second, {ours / theirs:.1f} times")


def formats(corpora: Path) -> None:
    """One blog as pages, as a feed and as Markdown."""
    folders = {name: corpora / "devault" / name for name in ("html", "feed", "md")}
    pages, feed, markdown = (read(folder).articles for folder in folders.values())
    by_title = {(article.title, article.date): article for article in feed}
    readings = {
        "pages": by_slug(pages),
        "feed": {slug: by_title.get((page.title, page.date), Article()) for slug, page in by_slug(pages).items()},
        "Markdown": by_slug(markdown),
    }
    for (name, first), (other, second) in itertools.combinations(readings.items(), 2):
        scores = [word_f1([(body(first[slug]), body(second[slug]))]) for slug in first if slug in second]
        print(f"{name} and {other}: F1 of 0.97 in {sum(score >= 0.97 for score in scores)}/{len(scores)} pairs")
    both = read([folders["html"], folders["feed"]]).articles
    print(f"articles: pages {len(pages)}, feed {len(feed)}, both together {len(both)}")


def text(corpora: Path) -> None:
    """Plain text that is already in memory."""
    speeches = "\n\n".join(sotu_addresses())
    for name, content, options in (
        ("tinyshakespeare", (corpora / "tinyshakespeare/input.txt").read_text(), ReadOptions()),
        ("sotu", speeches, ReadOptions()),
        ("sotu, pretokenized", speeches, ReadOptions(pretokenized=True)),
    ):
        print(f"{name}: {seconds(lambda: read_text(content, options), 9) * 1000:.0f} ms")  # noqa: B023


def invented_posts(corpora: Path) -> Iterator[tuple[str, list[str]]]:
    """Titles and paragraphs of HTML. Each paragraph is a real one turned about, so that few repeat."""
    articles = read(corpora / "devault/md").articles
    paragraphs = [block.text.split() for article in articles for block in article.blocks if len(block.text) > 200]
    chance = random.Random(0)
    for number in range(POSTS):
        texts: list[str] = []
        while sum(map(len, texts)) < BYTES_A_POST:
            words = [html.escape(word) for word in chance.choice(paragraphs)]
            chance.shuffle(words)
            texts.append(f'<em>{words[0]}</em> <a href="/{number}">{words[1]}</a> {" ".join(words[2:])}.')
        yield f"Post {number}", texts


def scale(corpora: Path) -> None:
    """10,000 posts and 100 MB, in each of five shapes."""
    posts = list(invented_posts(corpora))
    bodies = [(title, "".join(f"<p>{text}</p>" for text in texts)) for title, texts in posts]
    page = "<html><title>{0}</title><nav><a href=/>Home</a></nav><h1>{0}</h1><div>{1}</div><p>A blog of mine.</p>"
    item = (
        "<item><title>{}</title><wp:post_type>post</wp:post_type>"
        "<content:encoded><![CDATA[{}]]></content:encoded></item>"
    )
    message = "From a@example.com Fri Mar  1 09:00:00 2024\nSubject: {}\nContent-Type: text/html\n\n{}\n\n"
    items = "".join(item.format(*each) for each in bodies)
    exports = {
        "pages": {f"{title}.html": page.format(title, markup) for title, markup in bodies},
        "Markdown": {f"{title}.md": f"---\ntitle: {title}\n---\n" + "\n\n".join(texts) for title, texts in posts},
        "WordPress": {"export.xml": f'<rss xmlns:wp="w" xmlns:content="c"><channel>{items}</channel></rss>'},
        "mbox": {"letters.mbox": "".join(message.format(*each) for each in bodies)},
        "JSON": {"posts.json": json.dumps([{"title": title, "html": markup} for title, markup in bodies])},
    }
    for name, files in exports.items():
        with tempfile.TemporaryDirectory() as folder:
            with zipfile.ZipFile(
                path := Path(folder, "export.zip"), "w", zipfile.ZIP_DEFLATED, compresslevel=1
            ) as zip_:
                for member, content in files.items():
                    zip_.writestr(member, content)
            start = time.perf_counter()
            count = len(read(path).articles)
            elapsed = time.perf_counter() - start
        print(f"{name}, zipped: {count:,} posts, {sum(map(len, files.values())) / 1e6:.0f} MB, {elapsed:.1f} s")


def main() -> None:
    parts = {part.__name__: part for part in (site, large, formats, text, scale)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    arguments = parser.parse_args()
    for name in arguments.parts or parts:
        parts[name](arguments.corpora)


if __name__ == "__main__":
    main()
