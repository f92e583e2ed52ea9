"""The tweets of a Twitter/X archive. Its parts are read together, as a thread can span two."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import count, takewhile
from typing import Any

from writealike.read.files import File, decode
from writealike.read.formats.shapes import ID, checked, json_values
from writealike.read.formats.social import Message, join_threads, typed_body
from writealike.read.post import PRIVATE_DATA, NotWritingError, Post, Status, strictest
from writealike.text.spacing import unescape

Tweet = dict[str, Any]

_VERSIONS = {"editTweetIds": [ID]}
_TWEET = dict.fromkeys(["full_text", "text", "created_at", "in_reply_to_status_id_str"], str) | {
    "edit_info": {"initial": _VERSIONS, "edit": {"initialTweetId": ID, "editControlInitial": _VERSIONS}}
}
_RECORD = _TWEET | {"tweet": _TWEET, "noteTweet": {"core": {"text": str}}}
_PROTECTION = {"protectedHistory": {"protectedAt": str, "action": str}}
# Whom a reply goes to, and the links that stand for pictures and quoted tweets, were not typed as prose.
_ADDRESSEES = re.compile(r"\A(?:@\w+\s+)+")
_RETWEETED = re.compile(r"\b(?:[RM]T|QT) @.*|[“\"]@\w+: .*", re.DOTALL)
_SHORT_LINK = re.compile(r"https?://t\.co/\w+")
_OPENING = 40  # characters


def read_script(file: File, already_read: set[str]) -> list[Post]:
    """The tweets of this file and of its fellow parts, which are added to `already_read`."""
    if not re.search(rb"YTD\.tweets?\.", file.read(100).replace(b"\0", b"")):
        raise NotWritingError(PRIVATE_DATA)
    if file.source in already_read:
        return []
    parts = _parts(file, re.sub(r"(?:-part\d+)?\.js$", "", file.source.rpartition("/")[2]))
    parts.setdefault(file.source, file)
    already_read.update(parts)
    records, notes, circle = (
        [record for part in files.values() for record in _script_records(part)]
        for files in (parts, _parts(file, "note-tweet"), _parts(file, "twitter-circle-tweet"))
    )
    posts = read_tweets(records, next(iter(parts)), notes, circle)
    if _is_protected(file):
        for post in posts:
            post.status = strictest([post.status, Status.FOLLOWERS])
    return posts


def _is_protected(neighbour: File) -> bool:
    """Protecting an account hides its earlier tweets too, and ending that shows them all."""
    records = [record for part in _parts(neighbour, "protected-history").values() for record in _script_records(part)]
    changes = [each.get("protectedHistory", {}) for each in checked(records, [_PROTECTION], "protected-history.js")]
    last: dict[str, str] = max(reversed(changes), key=lambda change: change.get("protectedAt", ""), default={})
    return last.get("action", "").lower() == "protect"


def _parts(neighbour: File, stem: str) -> dict[str, File]:
    later = takewhile(bool, (neighbour.beside(f"{stem}-part{number}.js") for number in count(1)))
    return {part.source: part for part in (neighbour.beside(f"{stem}.js"), *later) if part}


def _script_records(file: File) -> list[Tweet]:
    """Each file reads `window.YTD.name.part0 = [...]`."""
    values = json_values(decode(file.read()).partition("=")[2].strip().removesuffix(";"))
    return [record for value in values for record in checked(value, list, file.name)]


def read_tweets(
    records: list[Tweet], source: str, notes: Iterable[Tweet] = (), circle: Iterable[Tweet] = ()
) -> list[Post]:
    """`notes` hold the whole text of long tweets, which the main file cuts short. `circle` was for chosen people."""
    tweets, circle, notes = (
        [record.get(key, record) for record in checked(list(each), [_RECORD], "the tweets")]
        for key, each in (("tweet", records), ("tweet", circle), ("noteTweet", notes))
    )
    statuses = {_id(tweet): Status.FOLLOWERS for tweet in circle} | dict.fromkeys(
        _superseded(tweets), Status.SUPERSEDED
    )
    long_texts = defaultdict(list)
    for note in sorted(notes, key=lambda note: _age(note.get("noteTweetId"))):
        text = checked(note, {"core": {"text": str}}, "a note").get("core", {}).get("text", "")
        long_texts[_bare(text)[:_OPENING]].append(text)

    def message(number: int, tweet: Tweet) -> Message:
        text = unescape(tweet.get("full_text") or tweet.get("text", ""))
        is_retweet = _RETWEETED.match(text) or "retweeted_status" in tweet
        text = _RETWEETED.sub("", text if is_retweet else _whole(text, long_texts))
        if parent := tweet.get("in_reply_to_status_id_str"):
            text = _ADDRESSEES.sub("", text)
        status = strictest(
            [Status.REPOST if is_retweet else Status.PUBLISHED, statuses.get(_id(tweet), Status.PUBLISHED)]
        )
        post = Post(
            source=source, date=tweet.get("created_at"), status=status, body=typed_body(_SHORT_LINK.sub("", text))
        )
        return Message(_id(tweet) or f"#{number}", parent, post)

    ordered = sorted([*tweets, *circle], key=lambda tweet: _age(_id(tweet)))
    return join_threads(message(number, tweet) for number, tweet in enumerate(ordered))


def _id(tweet: Tweet) -> str:
    return str(tweet.get("id_str") or tweet.get("id") or "")


def _age(id_: object) -> tuple[int, str]:
    """Ids grow with time."""
    return len(str(id_)), str(id_)


def _superseded(tweets: list[Tweet]) -> Iterable[str]:
    """Each version of an edited tweet is in the archive, and lists the others."""
    for tweet in tweets:
        info = tweet.get("edit_info", {})
        edit = info.get("edit", {})
        lists = (each.get("editTweetIds", ()) for each in (info.get("initial", {}), edit.get("editControlInitial", {})))
        ids = {_id(tweet), str(edit.get("initialTweetId", _id(tweet))), *(str(each) for ids in lists for each in ids)}
        yield from sorted(ids, key=_age)[:-1]


def _bare(text: str) -> str:
    return " ".join(re.sub(r"https?://\S+", "", _ADDRESSEES.sub("", text)).split())


def _whole(text: str, long_texts: dict[str, list[str]]) -> str:
    """A note names no tweet, so a tweet that is cut short takes the oldest note left that opens with all of it."""
    if "…" in text and (shown := _bare(text)).endswith("…"):
        candidates = long_texts.get(shown[:_OPENING], [])
        for index, candidate in enumerate(candidates):
            if _bare(candidate).startswith(shown.rstrip("… ")):
                return candidates.pop(index)
    return text
