"""Which posts are wanted: by default, only what the author has published for everyone."""

import datetime
import fnmatch
import re
from collections import Counter

from writealike.errors import ReadError
from writealike.read.dates import is_day_first, parse_date
from writealike.read.options import ReadOptions
from writealike.read.post import Post, Status, strictest
from writealike.read.reading import LeftOut, Reading, list_names
from writealike.read.spacing import bare_words
from writealike.text.phrasing import counted

_UNPUBLISHED = {Status.DRAFT, Status.SCHEDULED, Status.PRIVATE, Status.PROTECTED, Status.FOLLOWERS}


def select(posts: list[Post], options: ReadOptions, reading: Reading) -> list[Post]:
    """The wanted posts, with their dates spelled YYYY-MM-DD. The others are recorded in `reading`."""
    taken = {Status.PUBLISHED}
    if options.include_paid or options.include_private:
        taken.add(Status.PAID)
    if options.include_private:
        taken |= _UNPUBLISHED

    day_first = is_day_first(post.date for post in posts if post.date)
    author = _match_author(options.author, posts) if options.author and posts else None
    tomorrow = (datetime.date.today() + datetime.timedelta(1)).isoformat()  # It may be that already for the author.
    has_newsletters = any(post.is_from_list for post in posts)
    wanted, date_faults = [], []
    for post in posts:
        spelling, post.date = post.date, None
        try:
            post.date = parse_date(spelling, day_first) if spelling and spelling.strip() else None
        except ValueError as error:
            date_faults += [f'"{spelling}" in {post.source} {error}'] * (post.status in taken)
        if post.status is Status.PUBLISHED and (post.date or "") > tomorrow:
            post.status = Status.SCHEDULED
        if has_newsletters and post.is_from_list is False:
            post.status = strictest([post.status, Status.DIRECT])
        if post.status not in taken:
            flag = "--include-paid" if post.status is Status.PAID else "--include-private"
            has_flag = post.status is Status.PAID or post.status in _UNPUBLISHED
            reading.left_out.append(left_out(post, post.status, flag if has_flag else None))
        elif reason := _reason_against(post, options, author):
            reading.left_out.append(left_out(post, reason))
        else:
            wanted.append(post)
    if date_faults:
        undated = counted(len(date_faults), "post")
        reading.warnings.append(f"No date for {undated}: {date_faults[0]}; write dates as YYYY-MM-DD")
    return wanted


def left_out(post: Post, reason: str, flag: str | None = None) -> LeftOut:
    return LeftOut("post", post.source, str(reason), post.title or "", flag=flag)


def _reason_against(post: Post, options: ReadOptions, author: set[str] | None) -> str | None:
    if not post.body.blocks:
        return "no text"
    if any(_matches(pattern, post) for pattern in options.exclude):
        return "matched by --exclude"
    if author is not None and author.isdisjoint(post.authors):
        return "by another author" if post.authors else "no author named, and --author was given"
    if options.since or options.until:
        if post.date is None:
            return "no date, and --since or --until was given"
        if not options.covers(post.date):
            return "outside the chosen dates"
    return None


def _matches(pattern: str, post: Post) -> bool:
    wanted = re.compile(fnmatch.translate(f"*{pattern}*".replace("[", "[[]")), re.IGNORECASE)
    texts = [post.source, post.title, post.subtitle, *(block.text for block in post.body.blocks)]
    return any(text and wanted.match(text) for text in texts)


def _match_author(wanted: str, posts: list[Post]) -> set[str]:
    """The spellings of the one author that has this name, or these words in their name."""
    names = Counter(name for post in posts for name in post.authors)
    words = bare_words(wanted)
    exact = {name for name in names if bare_words(name) == words}
    matches = exact or {name for name in names if f" {words} " in f" {bare_words(name)} "}
    if not names:
        raise ReadError("The sources do not say who wrote their posts; leave out --author")
    if len({bare_words(name) for name in matches}) != 1:
        fault = "More than one author is" if matches else "No author is"
        raise ReadError(f'{fault} called "{wanted}"; give --author one of {list_names(names)}')
    return matches
