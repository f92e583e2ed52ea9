"""The YAML, TOML or JSON at the top of a static site's post."""

import json
import re
from contextlib import suppress
from typing import Any

from writealike.read.fields import Fields
from writealike.read.post import UnreadableError

_FRONT_MATTER = re.compile(
    r"\s*(?P<fence>---|\+\+\+)[ \t]*\n(?P<fields>(?:.*\n)*?)(?:(?P=fence)|\.\.\.)[ \t]*(?:\n|\Z)"
)
# Pelican and MultiMarkdown put no fence around theirs, and Hexo needs only the lower one.
_BARE = re.compile(r"(?=(?:.+\n)*?title:)(?:[\w-]+:.*\n(?: {2,}\S.*\n)*){2,}(?:---+)?\n", re.IGNORECASE)
_JSON = re.compile(r"\s*\{\s*\"")
_FIELD = re.compile(r"^[ \t]*[\"']?([\w -]+?)[\"']?[ \t]*[:=][ \t]*(.*?)[ \t]*$", re.MULTILINE)


def split_front_matter(text: str) -> tuple[Fields, str]:
    """The fields, and the text below them."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if _JSON.match(text):
        with suppress(ValueError):
            fields, end = json.JSONDecoder().raw_decode(text, text.index("{"))
            return Fields(fields), text[end:]
    if bare := _BARE.match(text):
        return Fields(dict(_FIELD.findall(bare[0]))), text[bare.end() :]
    found = _FRONT_MATTER.match(text)
    # Prose between two rules is not front matter.
    if not found or (found["fields"].strip() and not _FIELD.search(found["fields"])):
        return Fields({}), text
    return Fields(_parse(found["fields"], found["fence"])), text[found.end() :]


def _parse(text: str, fence: str) -> dict[str, Any]:
    try:
        fields = _parse_toml(text) if fence == "+++" else _parse_yaml(text)
    except RecursionError as error:
        raise UnreadableError("its front matter nests too deep; simplify it") from error
    except ValueError:
        fields = None
    if isinstance(fields, dict):
        return fields
    # "title: Rates: a history" is not YAML, but it is what people type.
    return {name: value.strip("\"'") for name, value in _FIELD.findall(text)}


def _parse_toml(text: str) -> object:
    import tomllib

    return tomllib.loads(text)


def _parse_yaml(text: str) -> object:
    import yaml

    try:
        # The base loader leaves every value as text, so that a post may be titled "No" or "1.10".
        return yaml.load(text, yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise ValueError(error) from error
