"""Notes, however they are jotted."""

import pytest

from writealike import Block
from writealike.read.notes import read_notes

POINTS = (Block("paragraph", "tap drips\nwasher costs $2 * 3 <each>"),)


@pytest.mark.parametrize(
    "text",
    [
        "tap drips\nwasher costs $2 * 3 <each>",
        "- tap drips\n\n- washer costs $2 * 3 <each>\n",
        "1) tap **drips**\n2. washer costs $2 * 3 <each>",
        "• tap drips\n\t◦ washer costs $2 * 3 <each>",
        "---\ntags: [a]\n---\n* [x] tap `drips`\n<!-- not this -->* [ ] washer costs $2 * 3 <each>\n\n***\n",
    ],
)
def test_the_same_points_in_any_form(text):
    assert read_notes(text).blocks == POINTS


def test_an_outline_keeps_its_title_headings_and_groups():
    notes = read_notes("Taps\n====\n\n## Before\n- a\n- b\n\n- c\n\nAfter\n-----\n> said\n> he\n\n```\nx = 1\n```")
    assert notes.title == "Taps"
    assert [(block.kind, block.text) for block in notes.blocks] == [
        ("heading", "Before"),
        ("paragraph", "a\nb"),
        ("paragraph", "c"),
        ("heading", "After"),
        ("quote", "said he"),
        ("quote", "x = 1"),
    ]
    assert read_notes("# One\na\n# Two\nb").title is None


def test_a_wrapped_line_is_one_point_and_a_link_keeps_its_address():
    long = "the tap by the gate has dripped since the day that the council came to"
    [block] = read_notes(f"- {long}\n  see it\n- [the maker](https://example.com/a_b)").blocks
    assert block.text == f"{long} see it\nthe maker (https://example.com/a_b)"


def test_shorthand_is_spelled_out():
    assert read_notes("tea w/ milk, w/o sugar, b/c a/b").blocks[0].text == "tea with milk, without sugar, because a/b"
