"""File names for articles."""

import re
from collections.abc import Callable, Iterable

from writealike.article import Article

_LONGEST_STEM = 60
# A site keeps "index" for itself, and Windows keeps the rest.
_RESERVED = {"index", "con", "prn", "aux", "nul"} | {f"{port}{n}" for port in ("com", "lpt") for n in range(10)}


def file_names(
    articles: Iterable[Article], suffix: str, is_free: Callable[[str, int], bool] = lambda name, number: True
) -> list[str]:
    """A different name for each article, made of the words of its title. `suffix` includes its dot.

    `is_free` says whether the article of some number may have a name.
    """
    taken = set(_RESERVED)
    copies: dict[str, int] = {}
    names = []
    for number, article in enumerate(articles):
        words = re.findall(r"[^\W_]+", re.sub("['’]", "", article.title or "").casefold())
        stem = name = "-".join(words)[:_LONGEST_STEM].rstrip("-") or "article"
        while name in taken or not is_free(name + suffix, number):
            copies[stem] = copies.get(stem, 1) + 1
            name = f"{stem}-{copies[stem]}"
        taken.add(name)
        names.append(name + suffix)
    return names
