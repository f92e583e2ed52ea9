"""What displays itself in a notebook, through the method that IPython looks for."""

from archives import post, voice_of
from selectolax.lexbor import LexborHTMLParser


def shown(value):
    page = LexborHTMLParser(value._repr_html_())
    assert not page.css("script, style, img, b")
    return page


def test_an_article_is_typeset_and_its_text_stays_text():
    page = shown(post("It cost <b>$5</b> or $10.", title="<img src=x>"))
    assert [node.text() for node in page.css(".tex2jax_ignore h1, p")] == ["<img src=x>", "It cost <b>$5</b> or $10."]


def test_a_prediction_is_a_table_with_its_counts():
    page = shown(voice_of("See the <b>cat</b> and the dog").next("the", explain=True))
    assert [cell.text() for cell in page.css("tr")[1].css("td")][::3] == ["<b>cat</b>", "1 of 2"]
