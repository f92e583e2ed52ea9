"""The one place that decides what is learned: by default, only what the author has published for everyone."""

import datetime
import fnmatch
import re
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from pathlib import PurePath

from writealike.errors import ReadError, counted
from writealike.read.dates import is_day_first, parse_date
from writealike.read.options import ReadOptions
from writealike.read.post import Post, Status, strictest
from writealike.read.reading import LeftOut, Reading, list_names
from writealike.text.spacing import bare_words, one_line, tidy

_STATUSES = list(Status)
_FLAGS = {
    Status.PAID: "--include-paid",
    **dict.fromkeys(_STATUSES[_STATUSES.index(Status.DRAFT) : _STATUSES.index(Status.CHAT)], "--include-private"),
    Status.CHAT: "--include-private with --author",
}
_SHORTEST_PROOF_OF_COPY = 30  # characters


def select(posts: list[Post], sources: list[str], options: ReadOptions, reading: Reading) -> list[Post]:
    """The wanted posts, with their dates spelled YYYY-MM-DD. The others are recorded in `reading`."""
    taken = _taken(options)
    _settle_dates(posts, taken, reading)
    _apply_opt_ins(posts)
    _mark_built_copies(posts)
    author = _match_author(options.author, posts) if options.author and posts else None
    excluded = {pattern: _matching(pattern, posts, sources) for pattern in options.exclude}
    wanted = []
    for post in posts:
        if (parts := post.body.parts) and post.status in taken:
            statuses = parts.statuses()
            if statuses & taken:
                whole = parts.body(taken)
                if whole.blocks != post.body.blocks:
                    post.status = strictest([post.status, *statuses & taken])
                post.body = whole
                for pattern, ids in excluded.items():
                    ids |= _matching(pattern, [post], sources)
            if not post.body.blocks:
                post.status = min(statuses, key=_STATUSES.index)
        if post.status not in taken:
            reading.left_out.append(left_out(post, post.status, _FLAGS.get(post.status)))
        elif any(id(post) in ids for ids in excluded.values()):
            reading.left_out.append(left_out(post, "matched by --exclude"))
        elif reason := _reason_against(post, options, author):
            reading.left_out.append(left_out(post, reason))
        else:
            wanted.append(post)
            reading.left_out += _withheld_parts(post, taken)
    reading.warnings += [f'--exclude "{pattern}" matches no post' for pattern, ids in excluded.items() if not ids]

    people = Counter(name for post in posts if post.status is Status.CHAT for name in post.authors)
    if people and Status.CHAT not in taken:
        advice = "Of a chat, only one person's messages are learned; give --include-private and --author"
        reading.warnings.append(f"{advice} with one of {list_names(people)}")
        if not wanted:
            raise ReadError(reading.warnings[-1])
    return wanted


def left_out(post: Post, reason: str, flag: str | None = None) -> LeftOut:
    return LeftOut("post", post.source, str(reason), one_line(post.title) or "", flag=flag)


def _taken(options: ReadOptions) -> set[Status]:
    if options.include_private:
        return {Status.PUBLISHED, *_FLAGS} - (set() if options.author else {Status.CHAT})
    return {Status.PUBLISHED, Status.PAID} if options.include_paid else {Status.PUBLISHED}


def _settle_dates(posts: list[Post], taken: Collection[Status], reading: Reading) -> None:
    """Spells each date, and marks the posts whose time is still to come or is over."""
    day_first = is_day_first(post.date for post in posts if post.date)
    # It may be tomorrow already for the author.
    tomorrow = (datetime.date.today() + datetime.timedelta(1)).isoformat()

    def day(spelling: str | None) -> str:
        """Either reading of 01/02/2099 is in the future."""
        if spelling:
            with suppress(ValueError):
                return parse_date(spelling, bool(day_first))
        return ""

    faults = []
    for post in posts:
        spelling, post.date = post.date, None
        try:
            post.date = parse_date(spelling, day_first) if spelling and spelling.strip() else None
        except ValueError as error:
            faults += [f'"{spelling}" in {post.source} {error}'] * (post.status in taken)
        if max(post.date or day(spelling), day(post.not_before)) > tomorrow:
            post.status = strictest([post.status, Status.SCHEDULED])
        if post.expires and day(post.expires) < tomorrow:
            post.status = strictest([post.status, Status.EXPIRED])
    if faults:
        reading.warnings.append(f"No date for {counted(len(faults), 'post')}: {faults[0]}; write dates as YYYY-MM-DD")


def _apply_opt_ins(posts: list[Post]) -> None:
    groups = {post.opt_in.group for post in posts if post.opt_in and post.opt_in.is_marked}
    for post in posts:
        if not (opt_in := post.opt_in) or opt_in.is_marked or opt_in.group not in groups:
            continue
        # A reason that the post itself gives says more, unless a flag would overrule it.
        if post.status in (Status.PUBLISHED, Status.PAID) or opt_in.otherwise not in _FLAGS:
            post.status = strictest([post.status, opt_in.otherwise])


def _mark_built_copies(posts: list[Post]) -> None:
    """The built page of a draft is that draft: a page gets the status of the source that holds most of its text."""
    pages = [post for post in posts if post.is_page and post.status is Status.PUBLISHED]
    sources = [post for post in posts if not post.is_page]
    withheld = [post for post in sources if post.status in _FLAGS and post.status is not Status.CHAT]
    if not (pages and withheld):
        return
    statuses = {bare_words(block.text): post.status for post in withheld for block in post.body.blocks}
    for post in sources:
        for block in post.body.blocks if post.status is Status.PUBLISHED else ():
            statuses.pop(bare_words(block.text), None)
    for page in pages:
        shared = [(statuses.get(bare_words(block.text)), len(block.text)) for block in page.body.blocks]
        if sum(length for status, length in shared if status) >= max(page.body.length() / 2, _SHORTEST_PROOF_OF_COPY):
            page.status = strictest(status for status, _ in shared if status)


def _withheld_parts(post: Post, taken: Collection[Status]) -> list[LeftOut]:
    """Their own words are not shown, so the sample is the post's title."""
    words: Counter[Status] = Counter()
    for parts in post.body.parts.layers() if post.body.parts else ():
        reach = 0
        for start, end, status in sorted(span for span in parts.spans if span.status not in taken):
            if end > reach:
                words[status] += len(re.sub(r"<[^<>]*>", " ", parts.markup[start:end]).split())
                reach = end
    name = one_line(post.title) or PurePath(post.source).name
    return [LeftOut("part", post.source, str(status), name, n, _FLAGS.get(status)) for status, n in words.items()]


def _reason_against(post: Post, options: ReadOptions, author: set[str] | None) -> str | None:
    if author is not None and author.isdisjoint(post.authors):
        return "by another author" if post.authors else "no author named, and --author was given"
    if not post.body.blocks:
        return "no text"
    if options.since or options.until:
        if post.date is None:
            return "no date, and --since or --until was given"
        if not options.covers(post.date):
            return "outside the chosen dates"
    return None


def _matching(pattern: str, posts: list[Post], sources: list[str]) -> set[int]:
    """The `id`s of the posts that hold a pattern in their path, title or text."""

    def fold(text: str) -> str:
        return tidy(text).casefold().replace("’", "'").replace("\n", " ").replace("\\", "/")

    matches = re.compile(fnmatch.translate(f"*{fold(pattern).removeprefix('./')}*".replace("[", "[[]"))).match
    # The folders that lead to all the posts tell none apart, unless the pattern is itself a path.
    shared = "" if "/" in fold(pattern) or len(sources) > 1 else f"{PurePath(sources[0]).as_posix()}/"

    def texts(post: Post) -> list[str]:
        is_whole_source = f"{post.source}/" == shared
        path = PurePath(post.source).name if is_whole_source else post.source.removeprefix(shared)
        if pattern.startswith("*."):  # A post that speaks of index.html is not meant by *.html.
            return [path]
        return [path, post.title or "", post.subtitle or "", *(block.text for block in post.body.blocks)]

    return {id(post) for post in posts if any(matches(fold(text)) for text in texts(post))}


def _match_author(wanted: str, posts: list[Post]) -> set[str]:
    """The spellings of the one author that has this name, or these words in their name."""
    names = Counter(name for post in posts for name in post.authors)
    words = bare_words(wanted) or tidy(wanted)  # A name may be all emoji.
    exact = {name for name in names if (bare_words(name) or name) == words}
    matches = exact or {name for name in names if f" {words} " in f" {bare_words(name)} "}
    if not names:
        raise ReadError("The sources do not say who wrote their posts; leave out --author")
    # In a chat, "Ann" and "Ann 🌻" are two people.
    in_chats = matches & {name for post in posts if post.status is Status.CHAT for name in post.authors}
    if len(in_chats) > 1 and tidy(wanted) in in_chats:
        return matches - in_chats | {tidy(wanted)}
    if len({bare_words(name) for name in matches}) != 1 or len(in_chats) > 1:
        fault = "More than one author is" if matches else "No author is"
        choices = Counter({name: count for name, count in names.items() if name in matches}) or names
        raise ReadError(f'{fault} called "{wanted}"; give --author one of {list_names(choices)}')
    return matches
