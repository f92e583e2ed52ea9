"""Self-contained pages: one article, or a small site with an index."""

from collections.abc import Sequence
from functools import cache

import jinja2

from writealike.article import Article
from writealike.render.files import file_names
from writealike.render.layout import groups

INDEX = "index.html"


@cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("writealike.render"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals["groups"] = groups
    return environment


def to_page(*articles: Article, index: str | None = None) -> str:
    """One page that holds the articles, and links back to `index` if there is one."""
    return templates().get_template("article.html").render(articles=articles, index=index)


def to_fragment(article: Article) -> str:
    """The <article> element alone."""
    return str(vars(templates().get_template("typeset.html").module)["typeset"](article))


def to_site(articles: Sequence[Article]) -> dict[str, str]:
    """Each file name of a static site, with its content."""
    pages = dict(zip(file_names(articles, ".html"), articles, strict=True))
    site = {name: to_page(article, index=INDEX) for name, article in pages.items()}
    return site | {INDEX: templates().get_template(INDEX).render(pages=pages)}
