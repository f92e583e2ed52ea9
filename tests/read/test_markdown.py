import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from read.shapes import only, outline, titles

from writealike.article import Article, Block
from writealike.read.formats.documents import read_document
from writealike.read.sites.survey import Placing
from writealike.render.formats import to_markdown
from writealike.text.spacing import one_line, tidy


@pytest.mark.parametrize(
    "top",
    [
        "---\ntitle: 'Rates: 1.10'\ndescription: Why\ndate: 2024-03-01 23:00 -0800\n---\n",
        "---\r\nTitle: Rates: 1.10\r\nSubtitle: Why\r\nDate: March 1st, 2024\r\n---\r\n",
        '+++\ntitle = "Rates: 1.10"\nsubtitle = "Why"\ndate = 2024-03-01\n+++\n# Rates: 1.10\n',
        "Title: Rates: 1.10\nDate: 2024-03-01 10:20\nSummary: Why\n",
        "---\ndate: 2024/3/1\n---\n# Rates: 1.10\n\n*Why*\n",
    ],
)
def test_title_subtitle_and_date(read_file, top):
    article = only(read_file("a.md", top + "\nThey rose.\n"))
    assert (article.title, article.subtitle, article.date) == ("Rates: 1.10", "Why", "2024-03-01")
    assert outline(article) == ["They rose."]


@pytest.mark.parametrize(
    ("typed", "title"),
    [
        ('"A &quot;wet&quot; year"', 'A "wet" year'),
        ('"Rates: a \\"wet\\" year"\nnot: yaml: this', 'Rates: a "wet" year'),
        ("A <b>wet</b>, **cold** and `<i>` [year](/a)", "A wet, cold and <i> year"),
        ("Why <div> won, 2 * 3 * 4, *args and __init__", "Why <div> won, 2 * 3 * 4, *args and __init__"),
    ],
)
def test_a_title_is_without_markup(read_file, typed, title):
    assert only(read_file("a.md", f"---\ntitle: {typed}\n---\nThey rose.")).title == title


def test_an_excerpt_of_the_body_is_no_subtitle(read_file):
    article = only(read_file("2024-03-01-a.md", "---\ndescription: They rose, and…\n---\nThey rose, and fell."))
    assert (article.subtitle, article.date) == (None, "2024-03-01")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A *b*\n[c](d) ![e](f) `g`.  \nH", ["A b c g.\nH"]),
        ("A.[^1] B.[^none]\n\n[^1]: Note.\n\n    More.\n\n```\ncode\n```\n\n|a|b|\n|-|-|\n|1|2|", ["A. B."]),
        ("**Fees**\n\n> Q.\n\n1. One\n- [x] Two\n\n## Odds {#odds}", ["## Fees", "> Q.", "- One", "- Two", "## Odds"]),
        ("{% highlight c %}\nint a;\n\nint b;\n{% endhighlight %}\n\nSee [it]({% post_url x %}).", ["See it."]),
        ('A {{< ref "x" >}}b `{{ c }}`.\n{: .note}\n\n{% comment %}No.{% endcomment %}', ["A b {{ c }}."]),
        ("It rose.^[Or so they say.] See a^[1].", ["It rose. See a^[1]."]),
        ("    {{ comment.body }}\n\nStays.", ["Stays."]),
        ("He said:\n\n{% blockquote Ann %}\nNo.\n{% endblockquote %}\n\nSo.", ["He said:", "> No.", "So."]),
        ("<div>\n<p>Raw.</p>\n</div>\n\n<!-- note -->\n\n:::info\nInside.\n:::", ["Raw.", "Inside."]),
        ("It is $5-$10, or $HOME/$USER, for [@ann](a) or [sic].", ["It is $5-$10, or $HOME/$USER, for @ann or [sic]."]),
        ("For $n$ leeks $$x^2$$ holds [see @a, p. 1; @b].\n\n$$\na\n$$ {#eq-a}", ["For n leeks holds."]),
        ("## Odds {.unnumbered}\n\n[A link](a){target=_blank} [due:: 1] ends.\n\n#a #b/c", ["## Odds", "A link ends."]),
        (
            "See [[Notes/Hinges#Oil]] and [[Latch|that]]. ^a1b2\n\nLeek\n: A plant.",
            ["See Hinges and that.", "Leek", "A plant."],
        ),
        ('::: {.content-hidden when-format="pdf"}\nOn the web.\n:::', ["On the web."]),
        ("* Contents\n{:toc}\n\nSee {doc}`that`.\n\n*[RHS]: A society", ["See that."]),
        (
            "---\nbibliography: a.bib\n---\n\\newpage\n\nSo says @venn2019, of H~2~O in C:\\leeks.",
            ["So says, of H2O in C:\\leeks."],
        ),
        ("A{{< sidenote >}}B{{< /sidenote >}} is $x_1$ {{< var a >}}.\n\n{% mermaid() %}\na\n{% end %}", ["A is."]),
        ("---\n\nBetween rules.\n\n---\n\nBelow.", ["Between rules.", "Below."]),
    ],
)
def test_bodies(read_file, text, expected):
    assert outline(only(read_file("a.md", text))) == expected


def test_mdx(read_file):
    text = (
        "import A from './a'\nexport const b = {\n  c: 1,\n}\n\n<A x={{y: 1}} />\n\n<Note>\n*Hi.*\n</Note>\n{/* no */}"
    )
    assert outline(only(read_file("a.mdx", text))) == ["Hi."]


def test_html_under_front_matter_is_all_body(read_file):
    article = only(read_file("a.html", "---\ntitle: T\n---\n<p>*One* {{ site.x }}\n\n    two.</p>"))
    assert (article.title, outline(article)) == ("T", ["*One* two."])


def test_unpublished_posts_need_a_flag(read_export):
    marks = ["draft: false", "draft: true", "Draft: Yes", "published: false", "status: draft", "date: 2999-01-01"]
    files = {f"{n}.md": f"---\ntitle: Post {n}\n{mark}\n---\nText {n}." for n, mark in enumerate(marks)}
    reading = read_export(files | {"_drafts/6.md": "Text 6."})
    assert titles(reading) == ["Post 0"]
    assert reading.notes() == [
        "Left out 5 posts: draft (--include-private takes them)",
        "Left out 1 post: scheduled (--include-private takes it)",
    ]
    assert len(read_export(include_private=True).articles) == 7


PIECES = [*"\\`*_{}[]()<>#+-.!|~&:%$=\"' \n", "1", "a", "Bc", "amp;", "import ", "{%", "%}", "é", *"^@"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
BLOCKS = st.builds(
    lambda kind, before, after: Block(
        kind, tidy(f"{before}x{after}".replace("\n", " " if kind == "heading" else "\n"))
    ),
    st.sampled_from(["heading", "paragraph", "quote", "item"]),
    TEXTS,
    TEXTS,
)


@given(TEXTS, st.lists(BLOCKS, min_size=1, max_size=3))
@settings(derandomize=True, max_examples=400, deadline=None)
def test_saved_markdown_reads_back(title, blocks):
    article = Article(title=one_line(f"T{title}"), date="2024-03-01", blocks=tuple(blocks))
    post = read_document("markdown", to_markdown(article, front_matter=True), "a.md", Placing())
    assert (post.title, post.date, post.body.blocks) == (article.title, article.date, blocks)
