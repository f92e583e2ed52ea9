"""What is met more than once: copies of a post, and the sign-offs and disclaimers that posts share."""

from collections import Counter, defaultdict
from itertools import takewhile

from writealike.article import Block
from writealike.read.post import Post
from writealike.text.overlap import are_same_post
from writealike.text.spacing import bare_words

_REPEATED = "repeated across posts"
_FEWEST_REPEATS = 3
# Copies are looked for among the latest posts that open alike, so that the time stays linear.
_OPENING_BLOCKS, _OPENING_WORDS, _MOST_CANDIDATES = 3, 8, 4
_DISCLAIMER_WORDS, _DISCLAIMER_SHARE = 8, 0.1


def drop_copies(posts: list[Post]) -> tuple[list[Post], list[Post]]:
    """The distinct posts, and the copies. The first met is kept, unless a later one is clearly fuller."""
    counts = _block_counts(posts)
    kept: list[Post] = []
    copies = []
    by_opening: defaultdict[str, list[int]] = defaultdict(list)
    for post in posts:
        if post.verbatim:
            kept.append(post)
            continue
        own = _own_texts(post, counts)
        openings = [bare_words(text[:100]).split()[:_OPENING_WORDS] for text in own[:_OPENING_BLOCKS]]
        keys = dict.fromkeys(" ".join(words) for words in openings)
        candidates = dict.fromkeys(index for key in keys for index in by_opening[key][-_MOST_CANDIDATES:])
        twin = next((index for index in candidates if _are_copies(kept[index], post, counts)), None)
        if twin is None:
            for key in keys:
                by_opening[key].append(len(kept))
            kept.append(post)
            continue
        best, other = (post, kept[twin]) if post.body.length() > 1.1 * kept[twin].body.length() else (kept[twin], post)
        best.title, best.date = best.title or other.title, best.date or other.date
        best.subtitle, best.authors = best.subtitle or other.subtitle, best.authors or other.authors
        kept[twin] = best
        copies.append(other)
    return kept, copies


def cut_boilerplate(posts: list[Post]) -> None:
    """Cuts text that recurs at the start or end of posts, and longer text that recurs anywhere in many."""
    posts = [post for post in posts if not post.verbatim and len(post.body.blocks) > 1]
    repeated = {text: count for text, count in _block_counts(posts).items() if count >= _FEWEST_REPEATS}
    for post in posts if repeated else ():
        blocks = post.body.blocks
        if (cut := _boilerplate(blocks, repeated, len(posts))) and len(cut) < len(blocks):
            post.body.cuts += [(_REPEATED, blocks[index].text) for index in sorted(cut)]
            post.body.blocks = [block for index, block in enumerate(blocks) if index not in cut]


def _boilerplate(blocks: list[Block], repeated: dict[str, int], posts: int) -> set[int]:
    prose = [index for index, block in enumerate(blocks) if block.kind != "heading"]
    cut = {
        index
        for index in prose
        if repeated.get(blocks[index].text, 0) >= posts * _DISCLAIMER_SHARE
        and blocks[index].text.count(" ") + 1 >= _DISCLAIMER_WORDS
    }
    for edge in (prose, reversed(prose)):
        cut.update(takewhile(lambda index: blocks[index].text in repeated, edge))
    if len(cut) == len(prose):
        return set()
    # A recurring heading is part of a voice, unless all that it heads is gone.
    emptied = False
    for index in reversed(range(len(blocks))) if cut else ():
        if blocks[index].kind == "heading":
            if emptied:
                cut.add(index)
            emptied = False
        else:
            ends_section = index + 1 == len(blocks) or blocks[index + 1].kind == "heading"
            emptied = index in cut and (emptied or ends_section)
    return cut


def _block_counts(posts: list[Post]) -> Counter[str]:
    """In how many posts each text stands."""
    bodies = (post.body.blocks for post in posts if not post.verbatim)
    return Counter(text for blocks in bodies for text in {block.text for block in blocks})


def _own_texts(post: Post, counts: Counter[str]) -> list[str]:
    """A post's prose without what is likely boilerplate, which would make two short posts look alike."""
    prose = [block.text for block in post.body.blocks if block.kind != "heading"]
    own = [text for text in prose if counts[text] < _FEWEST_REPEATS]
    return own or prose or [block.text for block in post.body.blocks]


def _are_copies(first: Post, second: Post, counts: Counter[str]) -> bool:
    titles = sorted((bare_words(first.title), bare_words(second.title)), key=len)
    titles_agree = f" {titles[0]} " in f" {titles[1]} " or not titles[0]
    if first.source == second.source and titles[0] != titles[1]:
        return False  # One export lists them as two posts.
    if titles_agree and first.body.blocks == second.body.blocks:
        return True
    return are_same_post(first, second, (" ".join(_own_texts(first, counts)), " ".join(_own_texts(second, counts))))
