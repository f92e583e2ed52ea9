"""Substack's export: posts.csv says what each file of posts/ is, and whether it was published."""

from writealike.read.bodies import unescape
from writealike.read.fields import Fields, named_status, strictest
from writealike.read.files import File, decode
from writealike.read.html.fragment import html_body
from writealike.read.post import Post, Status
from writealike.read.table import table_records


def read_index(index: File) -> dict[str, Fields]:
    """The rows of posts.csv, by the name of each post's file without its extension."""
    rows = map(Fields, table_records(decode(index.read()), lambda names: "postid" in names))
    return {name.strip().lower(): row for row in rows if (name := row.text(["postid"]))}


def read_substack(file: File, index: dict[str, Fields]) -> Post:
    # Nothing shows that a file without a row was ever published.
    row = index.get(file.name.removesuffix(".html"), Fields({"draft": True}))
    statuses = [row.status(), named_status(row.text(["audience"]) or "everyone")]
    if not row.text(["ispublished"]):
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
