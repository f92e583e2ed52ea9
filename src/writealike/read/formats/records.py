"""CSV, JSON and JSON Lines: a post for each record, or one of the exports that are written in them."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from writealike.article import Article, Block
from writealike.read.fields import TEXT, TITLE, Fields, plain_name
from writealike.read.files import File
from writealike.read.formats.bodies import any_body
from writealike.read.formats.shapes import checked, json_values
from writealike.read.formats.social import read_meta_posts, read_outbox, read_share
from writealike.read.formats.table import table_records
from writealike.read.options import ReadOptions
from writealike.read.post import PRIVATE_DATA, Body, NotWritingError, Post, Status, UnreadableError
from writealike.text.spacing import tidy

_COMMENT_FIELDS = {"commentauthor", "commentcontent", "commenter", "commentpostid"}
_MESSAGE_FIELDS = {"recipient", "recipientid", "sendername", "senderid", "conversationid"}
# DiscordChatExporter's CSV and JSON, Discord's API and its data package, Slack, and any list of messages.
_CHAT_FIELDS = (
    *({"authorid", "reactions"}, {"author", "attachments", "content"}, {"author", "channelid"}),
    *({"timestamp", "contents", "attachments"}, {"user", "ts"}, {"sender"}, {"from", "date"}),
)
_COLLECTIONS = ("posts", "articles", "items", "entries")
_MOST_NAMES_SHOWN = 12


def read_table(text: str, file: File, options: ReadOptions) -> Iterable[Post]:
    wanted = _text_names(options)
    return _read_records(list(table_records(text, lambda names: any(name in wanted for name in names))), file, options)


def read_json(text: str, file: File, options: ReadOptions) -> Iterable[Post]:
    values, source = list(json_values(text)), file.source
    document: Any = values[0] if len(values) == 1 else values
    match document:
        case {"orderedItems": [{"type": _}, *_] as activities}:
            return read_outbox(activities, source)
        case {"state_size": _, "chain": _} | [[["___BEGIN__", *_], _], *_]:
            return [_read_markovify(isinstance(document, dict) and document.get("parsed_sentences"), source)]
        case {"@context": _} | {"participants": _, "messages": _}:
            raise NotWritingError(PRIVATE_DATA)
        case {"db": _} | {"meta": _, "data": _}:
            from writealike.read.formats.ghost import ghost_tables, read_ghost

            if tables := ghost_tables(document):
                return read_ghost(tables, source)
        case [{"tweet": {"full_text": _}} | {"full_text": _, "id_str": _}, *_]:
            from writealike.read.formats.twitter import read_tweets

            return read_tweets(document, source)
        case {"type": str(), "messages": list()} | {"chats": {"list": _}}:
            from writealike.read.formats.chats import read_telegram

            return read_telegram(document, source)
        case {"messages": [{"author": _} | {"from": _} | {"sender": _}, *_] as messages}:
            return _read_records(messages, file, options, is_chat=True)
        case {"text_post_app_text_posts": posts} | {"status_updates_v2": posts} | {"ig_reels_media": posts}:
            return read_meta_posts(posts, source)
        case list() if not options.column and any(map(_is_meta_post, document[:100])):
            return read_meta_posts(document, source)
        case dict() if _is_meta_post(document):
            return read_meta_posts([document], source)
    return _read_records(_find_records(document, _text_names(options)), file, options)


def _is_meta_post(record: object) -> bool:
    match record:
        case {"timestamp": int(), "data": list()} | {"media": [{"uri": _}, *_]}:
            return not Fields.of(record).text(TEXT)
    return False


def _text_names(options: ReadOptions) -> tuple[str, ...]:
    return (plain_name(options.column),) if options.column else TEXT


def _find_records(document: Any, text_names: tuple[str, ...]) -> list[Any]:
    """The list of posts, which may be wrapped in objects as in {"data": {"posts": [...]}}, or keyed by id."""
    if isinstance(document, list):
        return [{text_names[0]: each} if isinstance(each, str) and " " in each else each for each in document]
    if not isinstance(document, dict):
        return []
    fields = Fields(document)
    collections = [fields.values[name] for name in _COLLECTIONS if isinstance(fields.values.get(name), list)]
    if collections:
        return _find_records(collections[0], text_names)
    if "blocks" in document or fields.text(text_names):
        return [document]
    inner = (value for name, value in fields.values.items() if not re.search("comment|message|repl|responses", name))
    records = [each for value in inner for each in _find_records(value, text_names) if isinstance(each, dict)]
    return [each for each in records if Fields(each).text(text_names)] or records[:1] or [document]


def _read_records(records: list[Any], file: File, options: ReadOptions, is_chat: bool = False) -> Iterator[Post]:
    records = [record for record in records if isinstance(record, dict)]
    names = dict.fromkeys(name for record in records for name in record)
    present = set(map(plain_name, names))
    text_names = [name for name in _text_names(options) if name in present]
    if not (text_names or "blocks" in names) and names:
        raise _no_text_column(records, file, options.column)
    if not options.column and {"objectid", "href"} <= present:
        raise NotWritingError("a site's search index")
    if is_chat or (any(each <= present for each in _CHAT_FIELDS) and not present & {*_MESSAGE_FIELDS, *TITLE[:-1]}):
        from writealike.read.formats.chats import read_chat_records

        yield from read_chat_records(map(Fields, records), text_names, file, options.author)
        return
    source = file.source
    for number, record in enumerate(records, 1):
        if isinstance(record.get("blocks"), list) and not text_names:
            yield _own_article(record, source, number)
            continue
        fields = Fields(record)
        if "sharecommentary" in text_names:
            yield read_share(fields, source)
            continue
        post = fields.post(source, any_body(fields.text(text_names) or ""))
        if present & _COMMENT_FIELDS or fields.text(["type", "kind"]) == "comment":
            post.status = Status.REPLY
        elif present & _MESSAGE_FIELDS:
            post.status = Status.DIRECT
        elif post.body.blocks and post.body.blocks[0].text.startswith("RT @"):
            post.status = Status.REPOST
        yield post


def _no_text_column(records: list[dict[str, Any]], file: File, column: str | None) -> UnreadableError:
    """Offers only the columns that --column could read."""
    names = dict.fromkeys(name for record in records for name in record)
    if {"email", "emailaddress", "password"} & set(map(plain_name, names)) or "@" in "".join(names):
        return NotWritingError(PRIVATE_DATA)
    cells = (cell for record in records for cell in record.items())
    if not (
        texts := {name: text for name, text in cells if isinstance(text, str) and text.strip() and plain_name(name)}
    ):
        error = UnreadableError if file.is_named else NotWritingError
        return error("no field of its records is text; convert it to CSV with a column named text")
    shown = ", ".join(tidy(name).replace("\n", " ")[:60] for name in list(texts)[:_MOST_NAMES_SHOWN])
    fault = f'it has no column "{column}"' if column else "no column is named like text"
    return UnreadableError(f"{fault}; give --column one of {shown}")


def _own_article(record: dict[str, Any], source: str, number: int) -> Post:
    """What `read --json` printed has been cleaned once, and comes back as it is."""
    try:
        article = Article.from_dict(record)
    except ValueError as error:
        raise UnreadableError(f"article {number} is malformed: {error}") from error
    return Post(
        source=tidy(article.source or source),
        title=article.title,
        subtitle=article.subtitle,
        date=article.date,
        body=Body(blocks=[Block(block.kind, text) for block in article.blocks if (text := tidy(block.text))]),
        verbatim=True,
    )


def _read_markovify(sentences: Any, source: str) -> Post:
    if not sentences:
        raise UnreadableError(
            "this markovify model was saved without its sentences, so there is nothing to check copies against; "
            "learn from the original text, or save a Text that was made with retain_original=True"
        )
    lists = checked(sentences, [[str]], '"parsed_sentences"')
    blocks = [Block("paragraph", text) for words in lists if (text := tidy(" ".join(words)))]
    return Post(source=source, body=Body(blocks=blocks), verbatim=True)
