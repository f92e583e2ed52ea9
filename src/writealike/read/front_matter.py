"""The YAML, TOML or JSON at the top of a static site's post, and what people and other tools put in its place."""

import json
import re
from contextlib import suppress
from typing import Any

from writealike.read.fields import MARKS, TITLE, Fields, plain_name
from writealike.read.post import UnreadableError

_FRONT_MATTER = re.compile(
    r"\s*(?P<fence>---|\+\+\+)(?:js|json|toml|yaml|javascript)?[ \t]*\n"
    r"(?P<fields>(?:.*\n)*?)(?:(?P=fence)|\.\.\.)[ \t]*(?:\n|\Z)"
)
_JSON = re.compile(r"\s*\{\s*\"")
_FIELD = re.compile(r"^[ \t{]*+(?:\.\. )?[\"']?([\w-][\w -]{0,60}?)[\"']?[ \t]*(?:::?|=)(.*)", re.MULTILINE)
# Pelican puts no fence around its fields, Hexo only the lower one, Nikola a comment, and Logseq writes "name:: value".
# By hand, fences are mistyped, left open, or pushed down by a comment.
_FENCE = r"[ \t]*+(?:[-–—+;]{2,}+\w{0,4}|[–—]|<!--+|--+>)[ \t]*+(?:\n|\Z)"
_LOOSE_FIELD = r"[ \t]*+(?:\.\. )?[\w-]++ ?[:=].*(?:\n|\Z)(?:(?:[ \t]+\S|- |#\W).*\n)*+"
_LOOSE = re.compile(
    rf"\s*+(?:<!--(?:(?!-->|\n\.\. ).|\n(?!\.\. )){{0,2000}}?-->\s*+)*(?P<fenced>{_FENCE}\s*+)?"
    rf"(?P<fields>(?:{_LOOSE_FIELD})++(?(fenced)(?:(?:\n++{_LOOSE_FIELD}|{_LOOSE_FIELD})++(?=\n*+{_FENCE}))?))"
    rf"(?P<closed>\n*+{_FENCE})?"
)
_DRAFT_LINE = re.compile(
    r"""^["']?(?:draft\W{1,5}(?:true|yes)|published\W{1,5}false|status\W{1,5}draft)\W*$""", re.I | re.M
)
_CODE = re.compile(r"\n[ \t]*(?:```|~~~|<pre|\{[{%])")
_OPENING = 1000  # characters


def split_front_matter(text: str) -> tuple[Fields, str]:
    """The fields, and the text below them. A line near the top that says draft counts, whatever is around it."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    fields, below = _split(text)
    above = text[: len(text) - len(below)]
    if not above.rstrip().endswith(("---", "+++")):
        above += _CODE.split(below[:_OPENING], maxsplit=1)[0]
    if _DRAFT_LINE.search(above):
        fields.values["draft"] = "true"
    return fields, below


def _split(text: str) -> tuple[Fields, str]:
    if _JSON.match(text):
        with suppress(ValueError):
            fields, end = json.JSONDecoder().raw_decode(text, text.index("{"))
            return Fields(fields), text[end:]
        head, _, rest = text.partition("\n}")
        if rest and not MARKS.isdisjoint(map(plain_name, fields := _typed_fields(head))):
            return Fields(fields), rest
    # Prose between two rules is not front matter.
    if (found := _FRONT_MATTER.match(text)) and (not found["fields"].strip() or _FIELD.search(found["fields"])):
        return Fields(parse_fields(found["fields"], found[0].lstrip().startswith(("+++", "---toml")))), text[
            found.end() :
        ]
    if found := _LOOSE.match(text):
        fields = _typed_fields(found["fields"])
        known = set(map(plain_name, fields)) & {*MARKS, TITLE[0]}
        # "Draft: a history" may open a text, but "draft: true" does not.
        is_marked = any(
            re.fullmatch(r"(?i)(?:draft|status|publish(?:ed)?):\w+", ":".join(each)) for each in fields.items()
        )
        has_title = "title" in known and (len(fields) > 1 or text.startswith("\n", found.end()))
        is_set_apart = found["fenced"] or "::" in found["fields"] or has_title
        if (known and is_set_apart) or is_marked:
            return Fields(fields), text[found.end() :]
    return Fields({}), text


def parse_fields(text: str, is_toml: bool) -> dict[str, Any]:
    """YAML or TOML, or else whatever lines of it look like fields."""
    try:
        fields = _parse_toml(text) if is_toml else _parse_yaml(text)
    except RecursionError as error:
        raise UnreadableError("its front matter nests too deep; simplify it") from error
    return fields if isinstance(fields, dict) else _typed_fields(text)


def _typed_fields(text: str) -> dict[str, Any]:
    """As people type them: "title: Rates: a history" is not YAML."""
    values = ((name, value.strip().removesuffix(",")) for name, value in _FIELD.findall(text))
    return {name: re.sub(r"""^(["'])(.*)\1$""", r"\2", value) for name, value in values}


def _parse_toml(text: str) -> object:
    import tomllib

    with suppress(tomllib.TOMLDecodeError):
        return tomllib.loads(text)
    return None


def _parse_yaml(text: str) -> object:
    import yaml

    # libyaml is ten times as fast, but overflows the stack on deep nesting and refuses surrogate pairs.
    is_plain = yaml.__with_libyaml__ and len(text) < 2000 and "\\u" not in text
    # An escape for a character that does not exist is a ValueError.
    with suppress(yaml.YAMLError, ValueError, OverflowError):
        # The base loader leaves every value as text, so that a post may be titled "No" or "1.10".
        return yaml.load(text, yaml.CBaseLoader if is_plain else yaml.BaseLoader)
    return None
