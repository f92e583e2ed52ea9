"""The tweets of a Twitter/X archive. Its parts are read together, as a thread can span two."""

import json
import re
from collections.abc import Iterable
from itertools import count, takewhile
from typing import Any

from writealike.article import Block
from writealike.read.files import File, decode
from writealike.read.formats.bodies import unescape
from writealike.read.formats.social import Message, join_threads
from writealike.read.post import PRIVATE_DATA, Body, NotWritingError, Post, Status
from writealike.read.spacing import tidy

Tweet = dict[str, Any]

# Whom a reply goes to, and the links that stand for pictures and quoted tweets, were not typed as prose.
_ADDRESSEES = re.compile(r"\A(?:@\w+\s+)+")
_RETWEETED = re.compile(r"\b[RM]T @.*", re.DOTALL)
_SHORT_LINK = re.compile(r"https?://t\.co/\w+")


def read_script(file: File, already_read: set[str]) -> list[Post]:
    """The tweets of this file and of its fellow parts, which are added to `already_read`."""
    if not re.search(rb"YTD\.tweets?\.", file.read(100).replace(b"\0", b"")):
        raise NotWritingError(PRIVATE_DATA)
    if file.source in already_read:
        return []
    stem = re.sub(r"(?:-part\d+)?\.js$", "", file.source.rpartition("/")[2])
    later = takewhile(bool, (file.beside(f"{stem}-part{number}.js") for number in count(1)))
    parts = {part.source: part for part in (file.beside(f"{stem}.js"), file, *later) if part}
    already_read.update(parts)
    records = [record for part in parts.values() for record in _script_records(part)]
    notes = file.beside("note-tweet.js")
    return read_tweets(records, next(iter(parts)), _script_records(notes) if notes else ())


def _script_records(file: File) -> list[Tweet]:
    """Each file reads `window.YTD.name.part0 = [...]`."""
    records: list[Tweet] = json.loads(decode(file.read()).partition("=")[2].strip().removesuffix(";"))
    return records


def read_tweets(records: Iterable[Tweet], source: str, notes: Iterable[Tweet] = ()) -> list[Post]:
    """`notes` hold the whole text of long tweets, which the main file cuts short."""
    long_texts = (note["noteTweet"]["core"]["text"] for note in notes)
    by_opening = {_opening(text): text for text in long_texts}
    tweets = [record.get("tweet", record) for record in records]
    # Ids grow with time.
    tweets.sort(key=lambda tweet: (len(_id(tweet)), _id(tweet)))
    return join_threads(
        Message(_id(tweet) or f"#{number}", tweet.get("in_reply_to_status_id_str"), _post(tweet, source, by_opening))
        for number, tweet in enumerate(tweets)
    )


def _id(tweet: Tweet) -> str:
    return str(tweet.get("id_str") or tweet.get("id") or "")


def _opening(text: str) -> str:
    return _SHORT_LINK.sub("", _ADDRESSEES.sub("", text))[:60]


def _post(tweet: Tweet, source: str, long_texts: dict[str, str]) -> Post:
    text = unescape(tweet.get("full_text") or tweet.get("text") or "")
    is_retweet = _RETWEETED.match(text) or "retweeted_status" in tweet
    text = _RETWEETED.sub("", long_texts.get(_opening(text), text))
    if tweet.get("in_reply_to_status_id_str"):
        text = _ADDRESSEES.sub("", text)
    paragraphs = map(tidy, re.split(r"\n\s*\n", _SHORT_LINK.sub("", text)))
    return Post(
        source=source,
        date=tweet.get("created_at"),
        status=Status.REPOST if is_retweet else Status.PUBLISHED,
        body=Body(blocks=[Block("paragraph", paragraph) for paragraph in paragraphs if paragraph]),
    )
