import textwrap

import pytest
from read.shapes import bodies, only, outline, titles

from writealike.errors import ReadError
from writealike.read import read

HATS = "A hat is a roof that one takes for a walk, and like any roof it is noticed only when it is gone. " * 3
BOOTS = "Boots are the only part of a man that must touch the world, and they are seldom thanked for it. " * 3
HATS, BOOTS = HATS.strip(), BOOTS.strip()


@pytest.mark.parametrize("gap", ["\n\n\n\n\n", "\n\n"])
def test_gutenberg(read_file, gap):
    parts = [
        "Title: Trifles\n\nAuthor: Ann Lee\n\n*** START OF THE PROJECT GUTENBERG EBOOK TRIFLES ***",
        "Produced by Volunteers",
        "TRIFLES\n\nBY\n\nANN LEE",
        "CONTENTS\n\nON HATS\n\nON BOOTS",
        "ON HATS\n\n" + textwrap.fill(HATS.replace("roof", "_roof_") + "[1]") + "\n\n[Illustration: A hat.]",
        "ON BOOTS\n\n" + textwrap.fill(BOOTS),
        "End of Project Gutenberg's Trifles\n\n*** END OF THE PROJECT GUTENBERG EBOOK ***\n\nThe licence.",
    ]
    reading = read_file("1.txt", gap.join(parts).replace("\n", "\r\n"))
    assert (titles(reading), bodies(reading)) == (["ON HATS", "ON BOOTS"], [[HATS], [BOOTS]])
    assert reading.authors == {"Ann Lee": 2}


def epub(*texts, href="text/{}.xhtml"):
    items = "".join(f'<item id="i{n}" href="{href.format(9 - n)}"/>' for n in range(len(texts)))
    spine = "".join(f'<itemref idref="i{n}"/>' for n in range(len(texts)))
    return {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="OPS/book.opf"/></container>',
        "OPS/book.opf": f"<package><creator>Ann Lee</creator><date>1908</date>{items}{spine}</package>",
    } | {
        f"OPS/text/{9 - n}.xhtml": f"<html><head><title/></head><body>{text}</body></html>"
        for n, text in enumerate(texts)
    }


def test_epub_chapters_follow_headings_and_not_files(read_export):
    reading = read_export(
        epub(
            f"<h1>Trifles</h1><p>Ann Lee</p><h2>Chapter I<br/><br/>Hats</h2><p>{HATS}</p>",
            f"<h3>Caps</h3><p>Less so.</p><header><h2>Boots</h2></header><p>{BOOTS}</p><h2>Index</h2><p>Hats, 1.</p>",
        )
    )
    assert (titles(reading), bodies(reading)) == (["Hats", "Boots"], [[HATS, "## Caps", "Less so."], [BOOTS]])
    assert reading.notes() == ["Left out 2 posts: front or back matter"]


def test_an_epub_cannot_lead_out_of_itself(save, tmp_path):
    (tmp_path / "9.html").write_text("<p>Not the book's.</p>")
    with pytest.raises(ReadError, match="is missing"):
        read(save(epub("", href="../../{}.html")))


def test_docx(read_export):
    def paragraph(runs, settings=""):
        return f"<w:p><w:pPr>{settings}</w:pPr>{runs if '<' in runs else f'<w:r><w:t>{runs}</w:t></w:r>'}</w:p>"

    body = [
        paragraph("Hats &amp; boots", '<w:pStyle w:val="Titel"/>'),
        paragraph("1 March 2024", '<w:pStyle w:val="Date"/>'),
        paragraph("Hats", '<w:pStyle w:val="Heading1"/>'),
        paragraph(
            "<w:r><w:t>a &lt; b</w:t><w:br/><w:t>c</w:t></w:r><w:del><w:r><w:delText>no</w:delText></w:r></w:del>"
        ),
        paragraph("<w:r><w:rPr><w:b/></w:rPr><w:t>Boots</w:t></w:r>"),
        paragraph("Indented.", '<w:ind w:left="720"/>'),
        paragraph("One", '<w:numPr/><w:ind w:left="720"/>'),
        f"<w:tbl><w:tr><w:tc>{paragraph('Cell')}</w:tc></w:tr></w:tbl>",
    ]
    title_style = '<w:style w:styleId="Titel"><w:name w:val="Title"/></w:style>'
    files = {
        "word/document.xml": f'<w:document xmlns:w="w"><w:body>{"".join(body)}</w:body></w:document>',
        "word/styles.xml": f'<w:styles xmlns:w="w">{title_style}</w:styles>',
        "word/notes.txt": "Not the piece.",
    }
    article = only(read_export(files))
    assert (article.title, article.date) == ("Hats & boots", "2024-03-01")
    assert outline(article) == ["## Hats", "a < b\nc", "## Boots", "> Indented.", "- One"]
