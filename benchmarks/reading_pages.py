"""Single news and blog pages of many sites, beside trafilatura.

    python benchmarks/reading_pages.py NEWSPAPER4K TRAFILATURA

The arguments are the unpacked source distributions of newspaper4k 0.9.6 and trafilatura 0.5.0, whose tests
hold saved pages and what should be found in them.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

import trafilatura
from reading_reference import word_f1

from writealike.errors import ReadError
from writealike.read import read

# Word F1 means nothing where words are not parted by spaces.
_UNSPACED = re.compile("chinese|japanese|thai|burmese")


def ours(page: Path) -> tuple[str, str]:
    """The page's title and subtitle, and its body."""
    try:
        article = read(page).articles[0]
    except ReadError:
        return "", ""
    return f"{article.title or ''} {article.subtitle or ''}", " ".join(block.text for block in article.blocks)


def peer(page: Path) -> tuple[str, str]:
    return "", trafilatura.extract(page.read_bytes(), include_comments=False, include_tables=False) or ""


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
    parser.add_argument("newspaper4k", type=Path)
    parser.add_argument("trafilatura", type=Path)
    arguments = parser.parse_args()
    texts, checks = list(whole_texts(arguments.newspaper4k)), list(snippets(arguments.trafilatura))
    for name, extract in (("writealike", ours), ("trafilatura", peer)):
        f1 = mean(word_f1([(extract(page)[1], text)]) for page, text in texts)
        print(f"{name}: mean word F1 {f1:.3f} on {len(texts)} pages")
        found = {page: " ".join(" ".join(extract(page)).split()) for page in {check[0] for check in checks}}
        counts = Counter((wanted, text in found[page]) for page, text, wanted in checks)
        hits, missed, extra = counts[True, True], counts[True, False], counts[False, True]
        f1 = 2 * hits / (2 * hits + missed + extra)
        print(f"{name}: snippet F1 {f1:.3f} on {len(found)} pages: {hits} found, {missed} missed, {extra} unwanted")


if __name__ == "__main__":
    main()
