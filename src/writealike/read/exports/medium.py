"""A post of Medium's export."""

from writealike.read.files import File
from writealike.read.html.fragment import whole_body
from writealike.read.html.walk import lay_out, parse
from writealike.read.post import Post, Status
from writealike.read.spacing import bare_words, one_line

_LONGEST_REPLY_BLOCKS = 5


def read_medium(markup: str, file: File) -> Post:
    tree = parse(markup)

    def text(selector: str) -> str | None:
        node = tree.css_first(selector)
        return one_line(node.text()) if node else None

    stamp = tree.css_first("time.dt-published")
    author = text("a.p-author")
    post = Post(
        source=file.source,
        title=text("h1.p-name"),
        subtitle=text("section[data-field=subtitle]"),
        date=stamp.attributes.get("datetime") if stamp else None,
        authors=(author,) if author else (),
        body=whole_body(lay_out(tree.css_first("section[data-field=body]"))),
    )
    if stamp is None or file.name.startswith("draft_"):
        post.status = Status.DRAFT
    # Medium names a text that has no title by its first words. If it is short, it answers another's post.
    blocks = post.body.blocks
    if blocks and blocks[0].kind != "heading":
        opening = bare_words(" ".join(block.text for block in blocks[:2]))
        if opening.startswith(bare_words(post.title)) and not tree.css_first(".graf--title"):
            post.title = None
            if len(blocks) <= _LONGEST_REPLY_BLOCKS and all(block.kind != "heading" for block in blocks):
                post.status = Status.REPLY
    return post
