"""The tweets of a Twitter/X archive. Its parts are read together, as a thread can span two."""

import json
import re
from collections.abc import Iterable
from typing import Any

from writealike.article import Block
from writealike.read.bodies import unescape
from writealike.read.exports.threads import Message, join_threads
from writealike.read.post import Body, Post, Status
from writealike.read.spacing import tidy

Tweet = dict[str, Any]

# Whom a reply goes to, and the links that stand for pictures and quoted tweets, were not typed as prose.
_ADDRESSEES = re.compile(r"\A(?:@\w+\s+)+")
_SHORT_LINK = re.compile(r"https?://t\.co/\w+")


def script_records(script: str) -> list[Tweet]:
    """The records of a file that reads `window.YTD.name.part0 = [...]`."""
    records: list[Tweet] = json.loads(script.partition("=")[2].strip().removesuffix(";"))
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
    is_retweet = text.startswith("RT @") or "retweeted_status" in tweet
    text = long_texts.get(_opening(text), text)
    if tweet.get("in_reply_to_status_id_str"):
        text = _ADDRESSEES.sub("", text)
    paragraphs = map(tidy, re.split(r"\n\s*\n", _SHORT_LINK.sub("", text)))
    return Post(
        source=source,
        date=tweet.get("created_at"),
        status=Status.REPOST if is_retweet else Status.PUBLISHED,
        body=Body(blocks=[Block("paragraph", paragraph) for paragraph in paragraphs if paragraph]),
    )
