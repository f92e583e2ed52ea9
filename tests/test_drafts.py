from hypothesis import given
from hypothesis import strategies as st

import writealike
from writealike.read.markdown_blocks import cut_markdown

DRAFT = """\
---
tags: [sheds]
---

# The shed

*It leans.*

We keep [three mowers][m] in `it`,
and é *rakes*.

- One.
- Two.

> Said Priya.

```
code
```

[m]: https://example.com

\\* The end is near.
"""


def test_a_draft_is_cut_into_blocks_that_are_numbered_as_rewrite_counts():
    blocks = writealike.split_draft(DRAFT.replace("\n", "\r\n"))
    assert "".join(block.source + block.gap for block in blocks) == DRAFT
    assert [(block.kind, block.text) for block in blocks] == [
        ("markup", ""),
        ("title", "The shed"),
        ("subtitle", "It leans."),
        ("paragraph", "We keep three mowers in it, and é rakes."),
        ("item", "One."),
        ("item", "Two."),
        ("quote", "Said Priya."),
        ("markup", ""),
        ("paragraph", "* The end is near."),
    ]
    assert [block.paragraph for block in blocks if block.kind == "paragraph"] == [1, 2]
    assert writealike.split_draft(" ") == []


@given(
    st.lists(st.sampled_from([*DRAFT.splitlines(), "  - deep", "    code", "|a|\n|-|", "<div>", "===", " x ", "1."]))
)
def test_no_letter_is_lost(lines):
    text = "\n".join(["Opening", *lines])
    assert "".join(block.source + block.gap for block in cut_markdown(text)) == text


def test_an_articles_markdown_gives_back_its_parts(sample):
    for article in sample.articles[:3]:
        assert [(block.kind, block.text) for block in writealike.split_draft(article.markdown())] == [*article.parts()]
