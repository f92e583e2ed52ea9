"""A generator's settings and data files, and the patterns for paths that they hold. No code in them is run."""

import ast
import fnmatch
import json
import re
from contextlib import suppress
from functools import lru_cache
from typing import Any

from writealike.read.fields import Fields
from writealike.read.files import File, decode
from writealike.read.front_matter import parse_fields, split_front_matter
from writealike.read.post import UnreadableError

_LONGEST = 1 << 20
_SCRIPT_SETTING = re.compile(
    r"""\b(?P<name>\w+)(?:["']?\s*:\s*|\.add\()(?P<value>true|false|"[^"\n]*"|'[^'\n]*'|\[[^\[\]]*\])"""
)


def text_of_file(file: File | None) -> str:
    with suppress(UnreadableError):
        return decode(data) if file and (data := file.read(_LONGEST)) else ""
    return ""


def read_settings(file: File | None) -> Fields:
    """A file that is missing or past mending has none."""
    if file is None:
        return Fields({})
    text = text_of_file(file)
    with suppress(UnreadableError, RecursionError, SyntaxError, ValueError):
        match file.suffix:
            case ".json":
                return Fields(table if isinstance(table := json.loads(text), dict) else {})
            case ".py":
                return Fields(_python_settings(text))
            case ".js" | ".cjs" | ".mjs" | ".ts":
                return Fields(_script_settings(text))
            case ".yml" | ".yaml" | ".toml" | ".meta":
                return Fields(parse_fields(text, file.suffix == ".toml"))
        return split_front_matter(text)[0]
    return Fields(_script_settings(text))


def _python_settings(text: str) -> dict[str, Any]:
    settings = {}
    for statement in ast.parse(text).body:
        if isinstance(statement, ast.Assign) and isinstance(target := statement.targets[0], ast.Name):
            with suppress(ValueError, TypeError):
                settings[target.id] = ast.literal_eval(statement.value)
    return settings


def _script_settings(text: str) -> dict[str, list[str]]:
    """The literal values in JavaScript, as in `draft: true` or `ignores.add("notes/")`, by their names."""
    settings: dict[str, list[str]] = {}
    for name, value in _SCRIPT_SETTING.findall(re.sub(r"(?m)^\s*+(?://|/?\*).*", "", text)):
        settings.setdefault(name, []).extend(re.findall(r"""["']([^"'\n]*)["']""", value) or [value])
    return settings


def is_within(path: str, pattern: str) -> bool:
    """Whether a path is what a glob names, with or without its extension, or is below that."""
    return bool(_glob(pattern).match(path))


@lru_cache(maxsize=1024)
def _glob(pattern: str) -> re.Pattern[str]:
    globs = [pattern]
    if choice := re.search(r"\{([^{}]*)\}", pattern):
        globs = [pattern.replace(choice[0], each, 1) for each in choice[1].split(",")]
    globs = [re.sub(r"^\.?/|^\.$|/$", "", glob.strip()) or "*" for glob in globs]
    forms = (form + end for glob in globs for form in {glob, glob.replace("**/", "")} for end in ("", "/*", ".md"))
    return re.compile("|".join(map(fnmatch.translate, forms)), re.IGNORECASE)
