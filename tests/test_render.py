import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from writealike import Article, Block
from writealike.article import KINDS
from writealike.store.output import file_names
from writealike.text.spacing import tidy

HOSTILE = "<script>alert(1)</script> & *stars*"
pieces = st.sampled_from([*"ab1 \n*_`#>-+=[]()<>&;!|~:.\\{}%", "&amp;", "1. ", "<b>", "---", "[a](b)"])
texts = st.lists(pieces, max_size=12).map("".join).map(tidy).filter(bool) | st.just(HOSTILE)
one_line = texts.map(lambda text: text.replace("\n", " "))
blocks = st.builds(Block, st.sampled_from(KINDS[1:]), texts) | st.builds(Block, st.just("heading"), one_line)
articles = st.builds(Article, title=one_line, blocks=st.lists(blocks, min_size=1, max_size=4).map(tuple))


def as_shown(html):
    """Each element that holds text, with any element inside it other than a line break."""
    nodes = LexborHTMLParser(html).css("h1, h2, p, li")
    return [(node.tag, node.text(), [inner.tag for inner in node.iter() if inner.tag != "br"]) for node in nodes]


@given(articles)
def test_text_stays_text_in_markdown_and_html(article):
    tags = {"title": "h1", "heading": "h2", "item": "li"}
    expected = [(tags.get(role, "p"), text, []) for role, text in article.parts()]
    assert as_shown(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(article.markdown())) == expected
    assert as_shown(article.html()) == expected


def test_markdown_is_not_cluttered():
    blocks = (
        Block("paragraph", "A [sic] snake_case R&D - no."),
        Block("item", "x"),
        Block("item", "y"),
        Block("quote", "Q"),
    )
    assert (
        Article(title="T", subtitle="S", blocks=blocks).markdown()
        == "# T\n\n*S*\n\nA [sic] snake_case R&D - no.\n\n- x\n- y\n\n> Q\n"
    )


def test_a_page_is_self_contained_and_says_what_it_is():
    page = LexborHTMLParser(Article(title=HOSTILE, blocks=(Block("paragraph", "Hi."),)).html())
    assert page.css_first("title").text() == HOSTILE
    assert "Machine-written" in page.body.text()
    assert not page.css("script, link, img, [href]")


def test_file_names_are_safe_and_all_different():
    titles = ["It’s ../a Title", "its a title", "Index", None, "世界" * 200]
    names = file_names([Article(title=title) for title in titles], ".md")
    assert names[:4] == ["its-a-title.md", "its-a-title-2.md", "index-2.md", "article.md"]
    assert len(names[4].encode()) < 255


@pytest.mark.parametrize(
    "text, language",
    [
        ("It is the end.", "en"),
        ("Das ist nicht der Fall.", "de"),
        ("今日は天気がいいですね。", "ja"),
        ("Xyzzy plugh.", "und"),
    ],
)
def test_a_page_names_its_language(text, language):
    assert f'<html lang="{language}">' in Article(blocks=(Block("paragraph", text),)).html()
