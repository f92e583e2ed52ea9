"""Markdown as site generators and note-taking tools extend it, to HTML without their markup."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, Literal

from writealike.read.fields import Fields
from writealike.read.html.fragment import html_body
from writealike.read.parts import Tag, public_body, restricted_spans, status_of_tag
from writealike.read.post import Body, Span, Status

Dialect = Literal["markdown", "pandoc", "mdx", "html"]

# Code comes first in each pattern, so that what looks like a tag inside it is left alone. No match may cross its own
# opening mark, which keeps the time linear when marks are never closed.
_LITERAL = r"""
    (?<![^\n \t>]) (?P<fence>```+|~~~+) [^`\n]*+\n (?s:.*?) (?:(?P=fence)|\Z)
    | ``[^\n]{1,400}?`` | `[^`\n]*`"""
_CODE = r"""
    (?P<opening> \{(?:%|\{[<%])[- ]*
        (?P<tag>highlight|code(?:block)?|capture|mermaid|katex|math|(?:side|margin|foot)note)\b )
    (?s:(?!(?P=opening)).)*? (?:end(?P=tag)?|/\ ?(?P=tag)) [->%\ ]* [%}]\}"""
_MARKUP = re.compile(
    rf"""
    (?=[`~\\{{$^<:\[=!@(\#*]) (?!<[^%A-Z]|=[^=]|\*[^\[]|:/)      # for speed: where markup can open
    (?: `\{{(?:r|python|julia|ojs)\}}\ [^`\n]*` | `\$?=\ ?(?:this\.|dv\.|date\(|\[\[)[^`\n]*`   # code that is run
      | (?P<literal> {_LITERAL} )
      | (?P<code> {_CODE} | ^\$\$ [^$]+ \$\$
          | ^\\begin\{{ (?s:(?!\n\n|\\begin\{{).)*? ^\\end\{{.* )"""
    r"""
      | \\{1,2}\( (?=[^\n\\]{0,200}?(?:[\^_=]|\\{1,2}[a-z])|\w\\) (?:(?!\\\().){1,400}? \\{1,2}\)   # TeX
      | \\{1,2}\[ (?!\^) (?=\s*\n|[^\n\\]{0,200}?(?:[\^_=]|\\[a-z])) (?s:(?!\\\[).){1,2000}? \\{1,2}\]
      | (?P<escaped> \\. ) | \$\$ [^$]+ \$\$
      | (?<![\w$])\$ (?: (?P<symbol>[^\W_]{1,3}) | [^\s$] [^$\n]{0,400} (?<![\s\\]) ) \$(?![\w$({])
      | \{(?:%|\{[<%])[- ]* (?P<quote> (?:end|/\ ?)? (?:block|pull)?quote ) \b [^{}]* \}\}?
      | \{% (?:[^%{]|\{(?!%))*+ %\} | <% (?:[^%<]|<(?!%)|%(?!>))*+ %>    # Liquid, Jinja and Templater tags
      | \{\{ (?:[^{}]|\{(?!\{)|\}(?!\}))*+ \}\}        # their variables, and Hugo's shortcodes
      | \{[:\#] [^{}\n]* \} | \{\#\s [^{}]* \#\} | \{/\* (?s:(?!\{/\*).)*? \*/\}    # attributes, and comments
      | \{(?:>>[^{}]*<<|--[^{}]*--|\+\+[^{}]*\+\+)\}   # an editor's notes and suggestions in CriticMarkup
      | (?: \[ (?P<span> [^\[\]]*+ ) \] | (?<=[)`\]\s]) | ^ )            # Pandoc's spans and attributes
        \{ (?: \ ?(?:\.[a-z][\w-]*|\#[\w:-]+|[\w-]+=(?:"[^"\n]*"|'[^'\n]*'|[^\s{}]+)|-|=\w+) )++ \ ?\}
      | \[ (?:[^\[\]@\n]{0,40}[\s(])? -?@[\w{] [^\[\]]{0,300} \] (?![(\[:])            # citations
      | (?<![\w/])@(?:fig|tbl|sec|eq|lst|thm|lem|cor|prp|def|exm|exr|nte|tip|wrn)-[\w-]*\w
      | \^\[ [^\[\]\s]*+ \s (?:[^\[\]]|\[[^\[\]]*\])*+ \]                # inline footnotes
      | ^\[(?://|comment)\]:\ ?(?:\#|<>) .*             # a link to nowhere, typed as a comment
      | \[\^ [^\[\]\s]+ \](?!:)                        # footnote marks, even if their note is missing
      | !\[\[ [^\[\]\n]* \]\] | \(\([\da-f-]{36}\)\)   # other notes and blocks, shown in place
      | \[\[ (?:[^\[\]|\#\n]*/)? (?: (?P<note>[^\[\]|\#\n]+) \#[^\[\]|\n]* | \#\^?(?P<section>[^\[\]|\n]+) ) \]\]
      | (?<!\S)\^(?!\d\d?\b)[a-zA-Z\d-]{2,}[ \t]*$ | [\[(][\w -]{1,40}::\ [^\[\]()\n]*[\])]       # block ids and fields
      | ^(?:\#[^\W\d][\w/-]*+[ \t]*+)++$ | ^\#\+[A-Z_]+.*                # a line of tags, and Logseq's blocks
      | (?<![\w:]):{1,2}[a-z]+\[ (?P<wrapped> (?:[^\[\]\n]|\[[^\[\]\n]*\])*+ ) \] (?:\{[^{}\n]*\})?   # directives
      | (?<![\w=])== (?P<marked> [^\s=] [^=\n]{0,300} ) (?<=\S)==(?![\w=])   # highlights
      | \[![a-z]+\][+-]? | ^!!!\ \w.* | ^\[TOC\]$ | \[\[_?toc_?\]\]      # the heads of callouts, and contents
      | ^\*\[ [^\[\]\n]+ \]: .* | \{[a-z]+\}(?=`)        # abbreviations, and MyST's roles
      | (?<=\|\n\n) :\ .*                              # a table's caption
      | ^:{3,} .*                                      # the fences of a callout
      | <[A-Z][a-z][\w.]*+ (?:\s(?:[^<>{]|\{[^{}]*\}|\{\{[^{}]*\}\})*)? />   # components
    )""",
    re.VERBOSE | re.MULTILINE,
)
_TAGS = re.compile(
    rf"""
    (?=[`~\\{{<:%\[\n\#])
    (?: {_LITERAL} | {_CODE} | \\. | <(?P<raw>pre|code)\b (?s:(?!<(?P=raw)\b).)*? </(?P=raw)>"""
    r"""
      | \n\n (?P<indented> (?:(?:\ {4}|\t) (?![ \t]*(?:[-*+]|\d+\.)\ ) .*\n)++ ) | (?P<comment> %% )
      | ^:{3,} (?P<div> .* ) | \[ [^\[\]]*+ \] (?P<span> \{ [^{}\n]* \} )
      | \[! (?P<callout> \w+ ) \] | ^\{: (?P<block> [ .\w] [^{}\n]* ) \}
      | ^(?P<level> \#{1,6} )\ [^\n{]*+ (?P<section> \{ [^{}\n]* \} )
      | (?P<remark> (?<=[^\n])<!-- (?s:(?!-->|<!--|\n\n).)*+ \n\n (?s:(?!-->|<!--).)*+ --> )
      | \{ (?P<kind> %|\{[<%]|:[:/] ) [- ]* <? (?P<closes> end|/\ ? )? (?P<name> [\w-]* )
        (?P<arguments> (?:[^{}]|(?<==)\{[^{}]*\})*+ ) \}\}?
      | < (?P<slash> /? ) (?P<component> [A-Z][a-z]\w* ) [^<>]* (?<!/) >
    )""",
    re.VERBOSE | re.MULTILINE,
)
_INLINE_COMMENT = re.compile(r"<!--(?<=[^\n]<!--)")
_INLINE_TAG = re.compile(r"(?<!\S)\#(?P<tag> [\w/-]+ ) |" + _LITERAL, re.VERBOSE)
_HEADING = re.compile(rf"^(?P<level> \#+ )\  | {_LITERAL}", re.VERBOSE | re.MULTILINE)
# Conditions in Liquid that do not hold on the published site.
_NEVER = re.compile(
    r"""if (?:false|0) |unless true |if \S+environment (?:== ["']dev|!= ["']prod)"""
    r"""|unless \S+environment == ["']prod"""
)
_END_OF_QUOTE = re.compile(r"\n(?! ?>)")
_END_TAG = re.compile("</[A-Z]")
# Quarto shows or hides by format or profile. A site is HTML, and has no profile.
_HIDDEN_CLASS = re.compile(
    r"""\.content-hidden(?!.*(?:when-format=["']?(?!["']?html)|unless-format=["']?html))"""
    r"""|\.content-visible.*(?:when-format=(?!["']?html)|unless-format=["']?html|when-(?:profile|meta))"""
    r"""|\.d-none(?!.*\.d-)|display ?: ?none|visibility(?:=["']?|: ?)hidden"""
)
# Elsewhere, `r x` is code, @ann a person and {a} text.
_PANDOC = re.compile(
    r"(?<!~)(?P<mark>[~^]) (?P<raised>[\w+-]{1,9}) (?P=mark)(?!~) |"
    r"(?P<cut> `r\s[^`\n]*` | (?<![\w/\[\\])-?@[a-zA-Z_][\w:-]*\w | (?<![\w:\\])\\[a-z]{3,}(?:\{[^{}\n]*\})* ) |"
    + _LITERAL,
    re.VERBOSE,
)
_MDX = re.compile(r"(?P<cut> (?<![\\=])\{ [^{}\n]* \} ) |" + _LITERAL, re.VERBOSE)
_CONTENTS = re.compile(r"^(?:[*-]|1\.) .*\n\{: ?toc\}", re.MULTILINE)
_FIELD_LINE = re.compile(r"^[ \t]*(?:- )?[\w-][\w -]{0,40}:: .*\n?", re.MULTILINE)
# Markdown between a component's tags is only rendered once they are gone.
_COMPONENT = re.compile(r"^[ \t]*</?[A-Z][a-z][\w.]*(?:\s[^<>]*)?>[ \t]*$", re.MULTILINE)
_MDX_SCRIPT = re.compile(r"(?:\A\n?|\n\n)(?:import|export) (?![a-z]+ (?!from\b)[a-z]+ [a-z]).*(?:\n(?!```).+)*")
_GAP = "\0"
_STOP = re.compile(r"[.,;:!?)](?:\s|$)")


def dialect_of(source: str, fields: Fields) -> Dialect:
    suffix = source.rpartition(".")[2].lower()
    if suffix in ("qmd", "rmd", "rmarkdown") or fields.find("bibliography"):
        return "pandoc"
    return "mdx" if suffix == "mdx" else "markdown"


def markdown_body(text: str) -> Body:
    return public_body(text, restricted_parts(text), lambda text: html_body(to_html(text)))


def to_html(text: str, dialect: Dialect = "markdown") -> str:
    from pyromark import html

    if dialect == "mdx":
        text = _MDX_SCRIPT.sub("", text)
    if "toc}" in text:
        text = _CONTENTS.sub("", text)
    if ":: " in text:
        text = _FIELD_LINE.sub("", text)
    text = _without_markup(text, dialect)
    if dialect == "html":
        return text
    return html(_COMPONENT.sub("", text) if re.search("</?[A-Z]", text) else text, options=parser_options(text))


def parser_options(text: str) -> Any:
    from pyromark import Options

    # The parser's own option for mathematics would take "$5-$10" for it.
    options = (
        Options.ENABLE_TABLES
        | Options.ENABLE_FOOTNOTES
        | Options.ENABLE_STRIKETHROUGH
        | Options.ENABLE_TASKLISTS
        | Options.ENABLE_GFM
        | Options.ENABLE_WIKILINKS
    )
    if "\n: " in text:  # The option would also take a line's opening ":)" for a definition.
        options |= Options.ENABLE_DEFINITION_LIST
    return options


def _without_markup(text: str, dialect: Dialect) -> str:
    has_quote_pairs = "{" in text and re.search(r"(?:end|/ ?)(?:block|pull)?quote[->% ]*[%}]\}", text)

    def replace(found: re.Match[str]) -> str:
        if found["code"] and not (found["tag"] or "").endswith("note"):
            return f"<pre>{html.escape(' '.join(found['code'].split()))}</pre>"
        if found["quote"] and has_quote_pairs:
            return "\n\n</blockquote>\n\n" if found["quote"][0] in "e/" else "\n\n<blockquote>\n\n"
        kept = found.group("literal", "escaped", "symbol", "span", "note", "section", "wrapped", "marked")
        return next(filter(None, kept), _GAP)

    text = _MARKUP.sub(replace, text.replace(_GAP, ""))
    if own_markup := {"pandoc": _PANDOC, "mdx": _MDX}.get(dialect):
        text = own_markup.sub(lambda found: _GAP if found["cut"] else found.groupdict().get("raised") or found[0], text)
    # What stood before a stop takes its space with it, and what stood in brackets takes those.
    pieces = re.split(f"{_GAP}(?: *+{_GAP})*", text.replace(f" ({_GAP})", _GAP))
    return "".join(each.rstrip(" ") if _STOP.match(later) else each for each, later in pairwise([*pieces, ""]))


def inline_tags(text: str) -> list[str]:
    """The #tags of a note, which may stand anywhere but in code."""
    return [found["tag"] for found in _INLINE_TAG.finditer(text) if found["tag"]] if "#" in text else []


def restricted_parts(text: str) -> list[Span]:
    """What comments, shortcodes, components and Pandoc's divs keep from the public."""
    marks = ("%%", "{%", "{{", "{:", ":::", "]{", "[!", " {.", " {#", "visibility=")
    if not (any(mark in text for mark in marks) or _END_TAG.search(text) or _INLINE_COMMENT.search(text)):
        return []
    spans: list[Span] = []
    return restricted_spans(_tags(text, spans)) + spans


def _tags(text: str, spans: list[Span]) -> Iterator[Tag]:
    """What needs no pairing is added to `spans`."""
    position = 0
    while found := _TAGS.search(text, position):
        position = found.end()
        if found["comment"]:
            # Obsidian hides all up to the next mark, code included, and the rest of the note if there is none.
            end = text.find("%%", position)
            if end >= 0 or not text[found.start() - 1 : found.start()].isdigit():
                position = end + 2 if end >= 0 else len(text)
                spans.append(Span(found.start(), position, Status.NOTE_TO_SELF))
        elif found["indented"]:
            # This is code or part of a list, so a mark pairs only within it.
            marks = re.compile(r"%%(?s:.*?)%%").finditer(text, found.start(), position)
            spans += (Span(*each.span(), Status.NOTE_TO_SELF) for each in marks)
            if "%%" not in found["indented"]:
                position = found.start() + 2
        elif found["remark"]:  # Markdown would end the comment with its paragraph, and show the rest.
            spans.append(Span(*found.span(), Status.NOTE_TO_SELF))
        elif names := found["span"] or found["callout"] or found["block"] or found["section"]:
            if (status := _status_of_classes(names)) is Status.PUBLISHED:
                position = found.start() + 1
                continue
            start, position = _extent(found)
            spans.append(Span(start, position, status))
        elif found["div"] is not None:
            classes = found["div"].strip(": \t")
            yield Tag(found, ":::", _status_of_classes(classes) if classes else None, binding=True)
        elif name := found["component"]:
            yield Tag(found, name, None if found["slash"] else _status_of_element(name))
        elif found["kind"]:
            yield _template_tag(found)


def _extent(found: re.Match[str]) -> tuple[int, int]:
    """What some attributes apply to: a span, a callout, kramdown's block around them, or a heading's section."""
    text, (start, end) = found.string, found.span()
    if found["callout"]:
        return start, below.start() if (below := _END_OF_QUOTE.search(text, end)) else len(text)
    if found["block"]:
        return text.rfind("\n\n", 0, start) + 1, gap if (gap := text.find("\n\n", end)) >= 0 else len(text)
    if found["section"]:
        headings = (each for each in _HEADING.finditer(text, end) if each["level"])
        return start, next((each.start() for each in headings if each["level"] <= found["level"]), len(text))
    return start, end


def _status_of_classes(attributes: str) -> Status:
    if _HIDDEN_CLASS.search(attributes):
        return Status.PRIVATE
    names = re.findall(r"(?:^|(?<=[{\s])\.)([\w-]+)", attributes)
    return max(map(status_of_tag, names), key=lambda status: status is not Status.PUBLISHED, default=Status.PUBLISHED)


def _status_of_element(name: str) -> Status:
    return Status.EMBED if name.lower() in ("quote", "blockquote", "pullquote") else status_of_tag(name)


def _template_tag(found: re.Match[str]) -> Tag:
    """Liquid's and Jinja's {% a %}…{% enda %}, Hugo's {{< a >}}…{{< /a >}}, and Zola's {% a() %}…{% end %} and
    {% <a> %}…{% </a> %}.
    """
    name, arguments = found["name"], found["arguments"]
    if found["closes"] or found["kind"] == ":/":
        return Tag(found, name or ("comment" if found["kind"] == ":/" else "()"), None)
    if arguments.startswith("("):
        return Tag(found, "()", _status_of_element(name))
    if name in ("if", "unless"):
        return Tag(found, name, Status.PRIVATE if _NEVER.match(name + arguments) else Status.PUBLISHED)
    is_component = found["kind"] == "%" and found.string[found.start("name") - 1] == "<"
    return Tag(found, name, _status_of_element(name) if is_component else status_of_tag(name))
