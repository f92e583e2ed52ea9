import pytest
from read.shapes import bodies, only, outline, titles

from writealike.errors import ReadError
from writealike.read import read
from writealike.read.html.walk import parse

FIRST = "The allotment flooded again in March, and the beans that I had sown so early floated off to the hedge."
SECOND = "My neighbour, who has seen forty such springs, said nothing at all and lent me a pair of tall boots."
REMARK = "Lovely post! I had the very same trouble with my own beans last year, and I never did find them again."
POST = f"<p>{FIRST}</p><h2>Boots</h2><p>{SECOND}</p>"


@pytest.fixture
def page(read_file):
    return lambda markup: only(read_file("page.html", markup))


def test_a_newsletters_parts(page):
    article = page(
        '<h1>T</h1><h3 class="subtitle">S</h3><h4 class="header-anchor-post">Fees</h4><p>Hi.</p>'
        '<blockquote>Q.</blockquote><a class="button">Subscribe</a>'
    )
    assert (article.title, article.subtitle, outline(article)) == ("T", "S", ["## Fees", "Hi.", "> Q."])


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<p><strong>Fees.</strong></p><p>They rose.</p>", ["## Fees.", "They rose."]),
        ("<p><b>Fees</b><br>They rose.</p>", ["## Fees", "They rose."]),
        ("<p><b>Fees</b> rose.</p>", ["Fees rose."]),
        ("<p>the things:</p><p>The average</p>", ["the things:", "The average"]),
        ("one<br>two", ["one\ntwo"]),
        ("one<br>\n<br>two", ["one", "two"]),
        ("<p>un<em>believ</em>able,\n<a href=x>truly</a>&nbsp;so.", ["unbelievable, truly so."]),
        ("<ul><li>a<ul><li>b</ul><li><p>c</ul>", ["- a", "- b", "- c"]),
        ("<blockquote><h2>a</h2><ul><li>b</ul><footer>Ann</footer></blockquote>", ["> a", "> b"]),
        ("<p>He said:<p style='padding-left: 40px'>No.", ["He said:", "> No."]),
        ("<p>Rose.<sup><a href='#fn1'>1</a></sup> Fell.<div class=footnotes><p>Note.</div>", ["Rose. Fell."]),
        ("<p>10<sup>3</sup> is in step <a href='#s2'>2</a>.", ["103 is in step 2."]),
        ("<p>On <time>5 May</time> I ran <code>ls</code>.<pre>ls -l</pre>", ["On 5 May I ran ls."]),
        ("<p>Hi.<table><tr><td>a<td>1<tr><td>b<td>2</table><figure><figcaption>C</figure>", ["Hi."]),
        ("<p>Hi.<p hidden>No.<p style='display: none'>No.<script>no()</script><!-- no -->", ["Hi."]),
        ("<pre class=wp-block-verse>a rose,\na thorn</pre>", ["a rose,\na thorn"]),
        ("<font>" * 3000 + "Deep.", ["Deep."]),
    ],
    ids=lambda value: str(value)[:40],
)
def test_blocks(page, markup, expected):
    assert outline(page(markup)) == expected


@pytest.mark.parametrize(
    "markup",
    [
        "".join(f"<p><font size={n}>Row {n}." for n in range(1000)),
        "".join(f"<P><EM title='>' id={n}>Row {n}." for n in range(1000)) + "</EM>" * 1000,
        f"<p><a href=#{'x' * 100_000}><img>" + "".join(f"<p>Row {n}." for n in range(1000)),
    ],
    ids=["never closed", "closed late", "one long link"],
)
def test_styling_left_open_is_not_rebuilt_in_every_paragraph(page, markup):
    assert len(parse(markup).html) < 2 * len(markup)
    assert outline(page(markup)) == [f"Row {n}." for n in range(1000)]


def test_a_large_page_of_icons_and_long_links_is_parsed_as_it_is():
    icons = "".join(f"<i class='icon {n} a b c' aria-hidden=true><svg></svg></i>" for n in range(12))
    markup = f"<p>{icons}<a title='{'a b ' * 300}'><img></a>" + "<p>Row.</p>" * 2000
    assert len(parse(markup).css("i, a")) == 13


def test_hidden_text_stays_hidden_among_styling_left_open(page):
    rows = "".join(f"<p><font size={n}>Row {n}." for n in range(1000))
    assert outline(page(f"<p><font hidden><i>No.</i></font>{rows}"))[0] == "Row 0."
    with pytest.raises(ReadError, match="too many hidden elements open"):
        page(rows.replace("<font", "<font hidden"))


LAYOUTS = {
    "semantic": f"""<header><h1><a href=/>Plot Nine</a></h1><nav><a href=/a>About</a></nav></header><main><article>
        <header><h1>Floods</h1><time datetime=2024-03-01>Friday</time></header>{POST}<footer>Tagged beans</footer>
        </article><section id=comments><article><p>{REMARK * 9}</article></section></main>""",
    "classes": f"""<div class="wrap has-sidebar"><div class="post tag-comments"><h2 class=entry-title>Floods</h2>
        <div class=postMeta>1 March 2024</div><div class=entry-content>{POST}<div class=share-buttons>Share this
        with a friend</div></div></div><div id=sidebar><p>{REMARK * 3}</div></div>""",
    "no names": f"""<div><div><a href=/>Home</a> <a href=/a>About</a></div><div><h1>Floods</h1><p>By Ann Lee on
        March 1, 2024{POST}<p><a href=/n>Next post</a><h3>2 comments</h3><p>{REMARK}</div></div>""",
    "tables": f"""<table><tr><td><a href=/>Home</a><br><a href=/a>About</a><td><table><tr><td><font size=5>Floods
        </font><br><br>March 1, 2024<br><br>{FIRST}<br><br><b>Boots</b><br><br>{SECOND}</table></table>""",
    "misnamed wrappers": f"""<form><div class=sidebar-layout><h1>Floods</h1><span class=date>2024-03-01</span>
        <div class=chunk><p class=paywall>{FIRST}</div><div class=ad>Buy now</div>
        <div class=chunk><h2>Boots</h2><p class=paywall>{SECOND}</div></div></form>""",
    "chunks": f"""<h1>Floods</h1><time>2024-03-01</time><div><div class=row><div class=post-body><div class=in>
        <p>{FIRST}</div></div></div><div class=row><div class=post-body><h2>Boots</h2><div><p>{SECOND}""",
    "lead apart": f"""<script type=application/ld+json>{{"@graph": [{{"headline": "Floods", "datePublished":
        "2024-03-01T23:30:00-08:00"}}]}}</script><h1>Floods</h1><div class=intro><p>{FIRST}</div>
        <div itemprop=articleBody><h2>Boots</h2><p>{SECOND}</div><div class=more><p>Thanks.</div>""",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_one_page_alone(page, layout):
    article = page(f"<!doctype html><title>Floods | Plot Nine</title>{LAYOUTS[layout]}")
    assert (article.title, article.date) == ("Floods", "2024-03-01")
    assert outline(article) == [FIRST, "## Boots", SECOND]


FURNITURE = {
    "pointer": "<p><b>Related:</b> <a href=/a>Ten beans that changed the world</a>",
    "pointers under a label": "<p>Read more:<ul><li><a href=/a>Ten beans</a><li><a href=/b>Nine leeks</a></ul>",
    "pointer in brackets": "<p>[<a href=/a>Ten beans that changed the world</a>]",
    "caption": "<div class=x1><img src=a.jpg><p>The hedge, as it was in February.</div>",
    "gallery": f"<div class=photo-gallery><p>{REMARK}</div>",
    "widget": "<div class=x2><div>Text size</div><div>1 of 9</div></div>",
    "sign-up": "<div class=x3><p>Get our beans every morning.<form><input type=email></form></div>",
    "teaser": f"<article><h3><a href=/a>Ten beans</a></h3>{'<p>Beans.' * 9}</article>",
}


@pytest.mark.parametrize("name", FURNITURE)
def test_what_a_site_puts_amid_and_after_a_post_is_cut(page, name):
    text = f"<p>{FIRST * 3}</p>{FURNITURE[name]}<p>{SECOND * 3}<p>Follow Ann Lee on Twitter."
    assert outline(page(f"<h1>Floods</h1><div class=entry-content>{text}</div>")) == [FIRST * 3, SECOND * 3]


def test_the_authors_own_boxes_and_sources_stay(page):
    steps = "".join(f"<div class=step><img src=a.jpg>{week(n)}</div>" for n in range(6))
    own = (
        f"{steps}<div class=loud>mind the nettles</div><p>{FIRST}<p>See also: <a href=//b.example>Ann on wet beans</a>"
    )
    assert outline(page(f"<h1>Floods</h1><div class=entry-content>{own}</div>")) == [
        *(week(n)[3:] for n in range(6)),
        *("mind the nettles", FIRST, "See also: Ann on wet beans"),
    ]


def test_a_gallerys_introduction_and_a_marked_list_of_links_are_the_post(page):
    markup = f"<div class=gallery-intro><p>{FIRST}</div><p>{SECOND}<p><a href=//b.example>Tall boots</a>"
    assert outline(page(f"<h1>Floods</h1><div class=field--name-body>{markup}</div>")) == [FIRST, SECOND, "Tall boots"]


@pytest.mark.parametrize("wrapper", ["app-page class=modal", "span class=read-more", "div class='menu modal-enabled'"])
def test_a_misnamed_wrapper_of_any_kind_does_not_hide_the_post(page, wrapper):
    markup = f"<title>Floods</title><{wrapper}><div><h1>Floods</h1>{POST}</div></{wrapper.split()[0]}><p>Plot Nine"
    assert outline(page(markup)) == [FIRST, "## Boots", SECOND]


def test_what_was_cut_is_recorded(read_file):
    reading = read_file("page.html", LAYOUTS["semantic"])
    assert {each.reason for each in reading.left_out} == {"header", "footer", "comments"}


def unmarked_page(title, body):
    return f"<title>Plot Nine</title><h1>Plot Nine</h1><div><p>{REMARK * 3}</div><div><h2>{title}</h2>{body}</div>"


def week(number):
    return f"<p>In week {number} I dug row {number}, and found {number * 7} stones and a spoon under the nettles."


@pytest.mark.parametrize("count", [2, 3, 12])
def test_what_recurs_across_pages_is_template(save, count):
    pages = {
        f"{n:02}.html": unmarked_page(f"Week {n}", f"{week(n)}<h3>Odds</h3><p>Rain: {n} mm.") for n in range(count)
    }
    reading = read(save(pages))
    assert titles(reading) == [f"Week {n}" for n in range(count)]
    assert bodies(reading) == [[week(n)[3:], "## Odds", f"Rain: {n} mm."] for n in range(count)]


def test_tag_pages_and_printer_copies_are_not_learned_again(save):
    pages = {f"w{n}.html": f"<title>Week {n} - Plot</title><h1>Week {n}</h1>{week(n)}" for n in range(3)}
    entries = [f"<article><h2><a href=w{n}.html>Week {n}</a></h2>{week(n)}</article>" for n in range(3)]
    pages["index.html"] = "<title>Plot</title>" + "".join(entries)
    pages["tag.html"] = "<title>Beans - Plot</title><h1>Beans</h1>" + entries[0]
    pages["w0/print.html"] = f"<title>Week 0 (print)</title><h1>Week 0</h1>{week(0)}"
    reading = read(save(pages))
    assert bodies(reading) == [[week(n)[3:]] for n in range(3)]
    assert reading.notes() == ["Left out 2 posts: list of other posts", "Left out 1 post: copy of another post"]


def test_a_heading_that_links_to_itself_makes_no_listing_and_a_redirect_is_no_post(save):
    pages = {
        "a.html": f"<title>Floods</title><h1>Floods</h1><h2><a href=#boots>Boots</a></h2><p>{FIRST}",
        "b.html": f"<title>Boots</title><h1>Boots</h1><p>{SECOND}",
        "c.html": "<meta http-equiv=refresh content='0; url=b.html'><p>Redirecting to the new address.",
    }
    assert titles(read(save(pages))) == ["Floods", "Boots"]


def test_a_page_and_its_only_copy_are_not_each_others_template(save):
    pages = {"a.html": f"<nav>Home</nav><h1>Floods</h1>{POST}", "b.html": f"<h1>Floods</h1>{POST}"}
    assert bodies(read(save(pages))) == [[FIRST, "## Boots", SECOND]]
