"""Single news and blog pages of many sites, beside trafilatura.

    python benchmarks/reading_pages.py MERCURY NEWSPAPER4K TRAFILATURA

The arguments are the unpacked packages of @postlight/mercury-parser 1.1.1, newspaper4k 0.9.6 and trafilatura 0.5.0,
whose tests hold saved pages and what should be found in them.
"""

import argparse
import ast
import re
import time
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import trafilatura
from reading_reference import shingle_scores
from selectolax.lexbor import LexborHTMLParser

from writealike.errors import ReadError
from writealike.read import read

# Runs of words mean nothing where words are not parted by spaces.
_UNSPACED = re.compile("chinese|japanese|thai|burmese|qdaily")
_NOT_PROSE = "script, style, noscript, svg, iframe, form, button, figcaption, [class*=caption], [class*=credit]"
_BLOCKS = "p, div, li, br, td, blockquote, h1, h2, h3, h4, h5, h6"
_FEWEST_WORDS = 50


def ours(page: Path) -> tuple[str, str]:
    """The page's title and subtitle, and its body."""
    try:
        article = read(page).articles[0]
    except ReadError:
        return "", ""
    return f"{article.title or ''} {article.subtitle or ''}", "\n".join(block.text for block in article.blocks)


def peer(page: Path) -> tuple[str, str]:
    return "", trafilatura.extract(page.read_bytes(), include_comments=False, include_tables=False) or ""


def selected_texts(root: Path, half: int) -> Iterator[tuple[Path, str]]:
    """What Mercury's selectors for each site pick from its pages. A checksum of the site's name halves the sites."""
    for page in sorted(root.glob("fixtures/*/*.html")):
        site = page.parent.name
        script = root / "src/extractors/custom" / site / "index.js"
        if script.exists() and zlib.crc32(site.encode()) % 2 == half and not _UNSPACED.search(site):
            rules = re.sub(r"(?m)(?:^|\s)//.*", "", script.read_text()).partition("  content: {")[2]
            text = _selected(page, _array(rules, "selectors"), _array(rules, "clean"))
            if len(text.split()) >= _FEWEST_WORDS:
                yield page, text


def _array(script: str, name: str) -> list[Any]:
    found = re.search(rf"(?s){name}: (\[(?:\n.*?\n    |[^\n]*)\])", script)
    return ast.literal_eval(found[1]) if found else []


def _selected(page: Path, choices: list[str | list[str]], unwanted: list[str | list[str]]) -> str:
    """The text of the first choice that fits: one selector that matches once, or a list of them that all match."""
    tree = LexborHTMLParser(page.read_text())
    for choice in choices:
        selectors = [choice] if isinstance(choice, str) else choice
        if all(map(tree.css, selectors)) and (isinstance(choice, list) or len(tree.css(choice)) == 1):
            nodes = tree.css(", ".join(selectors))
            outermost = [node for node in nodes if not any(node in each.css("*")[1:] for each in nodes)]
            body = LexborHTMLParser("".join(node.html or "" for node in outermost))
            for selector in (_NOT_PROSE, *unwanted):
                for node in reversed(body.css(selector if isinstance(selector, str) else ", ".join(selector))):
                    node.remove()
            for node in body.css(_BLOCKS):
                node.insert_before("\n")
                node.insert_after("\n")
            return body.text()
    return ""


def whole_texts(root: Path) -> Iterator[tuple[Path, str]]:
    for text in sorted((root / "tests/data/txt").glob("*.txt")):
        page = root / "tests/data/html" / f"{text.stem}.html"
        if page.exists() and not _UNSPACED.search(text.stem):
            yield page, text.read_text()


def snippets(root: Path) -> Iterator[tuple[Path, str, bool]]:
    """Each "... in result" or "... not in result" of the tests, with its page."""
    tests = (root / "tests/unit_tests.py").read_text()
    names = dict(re.findall(r"^'(http[^']*)': '([^']*)'", tests, re.MULTILINE))
    for address, checks in re.findall(r"load_mock_page\('([^']*)'(.*?)(?=load_mock_page|\ndef )", tests, re.DOTALL):
        page = root / "tests/cache" / names.get(address, "")
        if page.is_file() and "exotic" not in page.name:
            for text, negation in re.findall(r"'((?:[^'\\\n]|\\.)*)' (not )?in result", checks):
                if "<" not in text:
                    yield page, " ".join(text.replace("\\'", "'").split()), not negation


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for package in ("mercury", "newspaper4k", "trafilatura"):
        parser.add_argument(package, type=Path)
    arguments = parser.parse_args()
    sets = {
        "Mercury": list(selected_texts(arguments.mercury, half=0)),
        "Mercury, other sites": list(selected_texts(arguments.mercury, half=1)),
        "newspaper4k": list(whole_texts(arguments.newspaper4k)),
    }
    checks = list(snippets(arguments.trafilatura))
    for name, extract in (("writealike", ours), ("trafilatura", peer)):
        start = time.process_time()
        for title, texts in sets.items():
            scores = shingle_scores((extract(page)[1], text) for page, text in texts)
            print(f"{name}: {title}, {len(texts)} pages:", "precision {:.3f}, recall {:.3f}, F1 {:.3f}".format(*scores))
        found = {page: " ".join(" ".join(extract(page)).split()) for page in {check[0] for check in checks}}
        counts = Counter((wanted, text in found[page]) for page, text, wanted in checks)
        hits, missed, extra = counts[True, True], counts[True, False], counts[False, True]
        f1 = 2 * hits / (2 * hits + missed + extra)
        print(f"{name}: snippet F1 {f1:.3f} on {len(found)} pages: {hits} found, {missed} missed, {extra} unwanted")
        print(f"{name}: {time.process_time() - start:.1f} s of CPU time")


if __name__ == "__main__":
    main()
