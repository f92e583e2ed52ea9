import json

import pytest
from read.shapes import bodies, titles

from writealike.errors import ReadError

POSTS = [
    {"title": "Fees", "date": "2024-03-01", "text": 'They rose, "a lot".\n\nThen fell.'},
    {"title": "Rates", "date": "2024-03-25", "text": "<p>They held.</p>"},
]
FIRST, SECOND = '"They rose, ""a lot"".\n\nThen fell."', "<p>They held.</p>"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", f"title,date,text\nFees,2024-03-01,{FIRST}\nRates,2024-03-25,{SECOND}\n"),
        (
            "a.CSV",
            f"\ufeffBlog;;\r\n;;\r\n Title ;Post Date;BODY\r\nFees;1.3.2024;{FIRST}\r\n;;\r\nRates;25.3.24;{SECOND}",
        ),
        ("a.tsv", f"title\tdate\tcontent\nFees\t01/03/2024\t{FIRST}\nRates\t25/03/2024\t{SECOND}\n"),
        ("piped", f"title,date,text\nFees,3/1/2024,{FIRST}\nRates,3/25/2024,{SECOND}\n"),
        ("a.csv", f"sep=|\ntitle|date|text\nFees|45352|{FIRST}\nRates|25 Mar 2024|{SECOND}\n"),
        ("a.json", json.dumps(POSTS, indent=2)),
        ("a.json", json.dumps({"title": "Blog", "data": {"posts": POSTS}, "comments": [{"text": "No."}]})),
        ("a.json", json.dumps(dict(enumerate(POSTS)))),
        ("a.txt", "\n\n".join(map(json.dumps, POSTS))),
    ],
    ids=range(9),
)
def test_every_spelling_gives_the_same_posts(read_file, name, content):
    reading = read_file(name, content)
    assert [(each.title, each.date) for each in reading.articles] == [("Fees", "2024-03-01"), ("Rates", "2024-03-25")]
    assert bodies(reading) == [['They rose, "a lot".', "Then fell."], ["They held."]]
    assert reading.notes() == []


def test_an_unknown_text_column_is_asked_for(read_file):
    table = "id,Musing\n1,They rose.\n"
    with pytest.raises(ReadError, match="give --column one of id, Musing"):
        read_file("a.csv", table)
    assert bodies(read_file("a.csv", table, column="musing")) == [["They rose."]]


def test_a_date_that_could_be_two_days_is_not_guessed(read_file):
    reading = read_file("a.csv", "date,text\n01/02/2024,They rose.\n")
    assert reading.articles[0].date is None
    assert "could have the day or the month first" in reading.notes()[0]


@pytest.mark.parametrize("date", ["March 2024", "5 March", "2024-13-01", "soon"])
def test_a_partial_date_is_not_filled_in(read_file, date):
    assert "is not a whole date" in read_file("a.csv", f"date,text\n{date},They rose.\n").notes()[0]


def test_titles_lose_their_markup(read_file):
    assert titles(read_file("a.csv", "title,text\n<b>Fees</b> &amp; **rates**,They rose.\n")) == ["Fees & rates"]


def test_status_columns_are_obeyed(read_file):
    table = "title,status,text\nA,published,One.\nB,Draft,Two.\nC,private,Three.\nD,,RT @pat: four\n"
    assert titles(read_file("a.csv", table)) == ["A"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "title,text\nA,They rose, then fell.\n", "row 2 has more cells than the header"),
        ("a.csv", 'title,text\nA,"They rose.\nB,They fell.\n', "quotes in row 2 do not pair up"),
        ("a.csv", "email,name\nann@example.com,Ann\n", "subscriber"),
        ("a.json", '[{"id": 1, "parts": [{"words": "They rose."}]}]', "no field of its records is text"),
        ("a.jsonl", '{"text": "A."}\n{"text": }', "line 2 is not valid JSON"),
        ("a.jsonl", '{"blocks": [{"kind": "table", "text": ""}]}', "article 1 is malformed"),
        ("a.json", "[" * 100_000, "nests too deep"),
        ("a.json", '{"db": [{"data": {"posts": [1]}}]}', "not laid out as expected"),
    ],
    ids=range(8),
)
def test_a_faulty_file_gets_its_cause(read_file, name, content, message):
    with pytest.raises(ReadError, match=message):
        read_file(name, content)
