"""The files that lie around an author's posts and are not writing. They are told by name."""

import posixpath
import re
from collections import Counter
from contextlib import suppress

from writealike.read.files import File
from writealike.read.formats.recognise import MAIN_PART
from writealike.read.post import PRIVATE_DATA, UnreadableError

_PRIVATE_NAME = re.compile(
    r"email_list.*|.*\.(?:opens|delivers|clicks)\.csv|(?:.*[ ._-])?(?:subscribers|members|contacts|comments"
    r"|direct.?messages|dms)(?:[ ._-].*)?\.(?:csv|tsv|jsonl?|xml)|(?:credentials|passwords|secrets(?!\.txt))"
    r"(?:\.(?:csv|json|txt))?|id_(?:rsa|ecdsa|ed25519)(?:\.pub)?|.*\.(?:pem|key|env)|archive_browser\.html"
    r"|message_\d+\.(?:html|json)"
)
# A blog may be called "Members", and its export is named after it.
_BLOG_EXPORT = re.compile(rb"wordpress\.org/export/|^\W*\"db\"\s*:")
_HOUSEKEEPING = re.compile(
    r"(?:robots|requirements|humans)\.txt|404\.(?:html|md)|sitemap.*\.xml|(?:package.*|manifest|tsconfig)\.json"
    r"|cname|makefile|gemfile|dockerfile|licen[sc]e(?:\.txt)?|copying|search(?:[_-]?(?:index|data)[\w.-]*)?\.json"
    r"|listings\.json"
)
# Deeper down, or beside namesakes, these may well be posts.
_REPOSITORY_PAGE = re.compile(r"(?:readme|licen[sc]e|changelog|contributing|code_of_conduct)(?:\.\w+)?")
# A file that marks an export, and the paths under the export's root that hold none of its posts.
_EXPORTS = {
    re.compile(r"(.*/|)data/(?:account|manifest|tweets?)\.js"): re.compile(
        r"assets/|your archive\.html|data/(?!tweets?(?:-part\d+)?\.js)"
    ),
    re.compile(r"(.*/|)(?:profile/profile|(\w+)/\2-\d+)\.html"): re.compile(
        r"readme\.html|(?:profile|claps|bookmarks|highlights|blocks|interests|ips|lists|sessions|twitter|notes"
        r"|partner-program|[a-z]+-following)/"
    ),
    # Google Takeout, LinkedIn, Meta, Discord and Telegram.
    re.compile(r"(.*/|)archive_browser\.html"): re.compile(r"(?!blogger/blogs/[^/]+/feed\.atom|mail/.*\.mbox|drive/)"),
    re.compile(r"(.*/|)blogger/blogs/[^/]+/feed\.atom"): re.compile(r"blogger/(?!blogs/[^/]+/feed\.atom)"),
    re.compile(
        r"(.*/|)(?:connections|invitations|ad_targeting|rich_media|(?:recommendations|endorsement)_\w+)\.csv"
    ): re.compile(r"(?!shares(?:_\d+)?\.csv).*\.csv"),
    re.compile(r"(.*/|)(?:your_(?:facebook|instagram)_activity/.*|(?<!_activity/)posts/your_posts.*)"): re.compile(
        r"(?!(?:.*/)?(?:your_posts.*|posts_\d+\.json|reels\.json|threads_and_replies\.json))"
    ),
    re.compile(r"(.*/|)messages/c?\d+/channel\.json"): re.compile(r"(?!messages/c?\d+/messages\.)"),
    re.compile(r"(.*/|)export_results\.html"): re.compile(r"(?!chats/[^/]+/messages\d*\.html)"),
}


def companions(files: list[File]) -> dict[str, str]:
    """The sources to pass over, each with its reason. A document's inner parts need none."""
    paths = {file.source: file.source.lower() for file in files}
    roots = {
        (found[1], others)
        for path in paths.values()
        for mark, others in _EXPORTS.items()
        if (found := mark.fullmatch(path))
    }
    others_by_root: dict[str, list[re.Pattern[str]]] = {}
    for root, others in roots:
        others_by_root.setdefault(root, []).append(others)
    documents = {path[: part.start()]: path for path in paths.values() if (part := MAIN_PART.search(path))}
    top = min((len(file.folders) for file in files if file.folders is not None), default=0)
    at_top = Counter(file.name for file in files if len(file.folders or ()) == top)
    page_folders = {posixpath.dirname(path) for path in paths.values() if path.endswith((".html", ".htm"))}

    reasons = {}
    for file in files:
        path = paths[file.source]
        cuts = [0, *(slash.end() for slash in re.finditer("/", path))]
        if _PRIVATE_NAME.fullmatch(file.name) and not _is_blog_export(file):
            reasons[file.source] = PRIVATE_DATA
        elif file.folders is None:
            continue
        elif any(documents.get(path[:cut], path) != path for cut in cuts):
            reasons[file.source] = ""
        elif any(others.match(path[cut:]) for cut in cuts for others in others_by_root.get(path[:cut], ())):
            reasons[file.source] = "another part of an export"
        elif _is_page_asset(file, page_folders):
            reasons[file.source] = "part of a saved page"
        elif _HOUSEKEEPING.fullmatch(file.name) or (
            _REPOSITORY_PAGE.fullmatch(file.name) and len(file.folders) == top and at_top[file.name] == 1
        ):
            reasons[file.source] = "a site's housekeeping"
    return reasons


def _is_blog_export(file: File) -> bool:
    with suppress(UnreadableError):
        return file.suffix in (".xml", ".json") and bool(_BLOG_EXPORT.search(file.read(4096)))
    return False


def _is_page_asset(file: File, page_folders: set[str]) -> bool:
    """A browser saves page.html beside page_files/. A folder so named that has no page beside it is read."""
    parent = posixpath.dirname(file.source.lower())
    for folder in reversed(file.folders or ()):
        parent = posixpath.dirname(parent)
        if folder.endswith("_files") and parent in page_folders:
            return True
    return False
