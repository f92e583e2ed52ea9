"""Exports that hold a file of HTML for each post: Substack's and Medium's."""

from collections.abc import Iterable

from writealike.read.fields import TEXT, Fields, named_status
from writealike.read.files import File, decode
from writealike.read.formats.table import table_records
from writealike.read.html.fragment import html_body, whole_body
from writealike.read.html.walk import lay_out, parse
from writealike.read.post import Post, Status, UnreadableError, strictest
from writealike.text.spacing import bare_words, one_line, unescape

Index = dict[str, Fields]


class Substack:
    """Looks for posts.csv even if only posts/ was given, since nothing else tells a draft."""

    def __init__(self) -> None:
        self._indexes: dict[str, Index] = {}

    def read(self, file: File) -> Iterable[Post] | None:
        """None if the file is no part of such an export."""
        is_index = file.name == "posts.csv"
        index = self._index(file if is_index else file.beside("../posts.csv"))
        if not index:
            return None
        if not is_index:
            return [_post(file, index)]
        files = list(filter(None, (file.beside(f"posts/{id_}.html") for id_ in index if "/" not in id_)))
        if not files:
            raise UnreadableError("it lists Substack posts, but posts/ is not beside it; give the whole export")
        # In a folder or a zip, each post is met in its own turn.
        return (_post(each, index) for each in files) if file.is_named else ()

    def _index(self, file: File | None) -> Index:
        if file is None:
            return {}
        if file.source not in self._indexes:
            rows = map(Fields, table_records(decode(file.read()), lambda names: "postid" in names))
            self._indexes[file.source] = {
                id_.strip(): row for row in rows if (id_ := row.text(["postid"])) and not row.text(TEXT)
            }
        return self._indexes[file.source]


def _post(file: File, index: Index) -> Post:
    row = index.get(file.source.rpartition("/")[2].removesuffix(".html"), Fields({}))
    statuses = [row.status(), named_status(row.text(["audience"]) or "everyone")]
    if not row.text(["ispublished"]):  # Nothing shows that it ever was.
        statuses.append(Status.DRAFT)
    match row.text(["type"]):
        case "page":
            statuses.append(Status.NOT_A_POST)
        case "restack":
            statuses.append(Status.REPOST)
    return Post(
        source=file.source,
        title=unescape(row.text(["title"]) or ""),
        subtitle=unescape(row.text(["subtitle"]) or ""),
        date=row.text(["postdate"]),
        status=strictest(statuses),
        body=html_body(decode(file.read())),
    )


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
