"""Markdown, MDX and the HTML of static sites: front matter over a body with template tags in it."""

import html
import re

from writealike.read.dates import date_in_path, date_in_text
from writealike.read.front_matter import split_front_matter
from writealike.read.html import clutter
from writealike.read.html.fragment import html_body
from writealike.read.post import Body, Post

# Code comes first, so that what looks like a tag inside it is left alone. No match may cross its own
# opening mark, which keeps the time linear when marks are never closed.
_TEMPLATING = re.compile(
    r"""
    (?=[`~\\{$^<:\[%=!])
    (?: (?P<literal> (?<![^\n \t>]) (?P<fence>```+|~~~+) [^`\n]*+\n (?s:.*?) (?:(?P=fence)|\Z)
          | \\. | ``[^\n]{1,400}?`` | `[^`\n]*` )
      | (?P<code> (?P<opening> \{(?:%|\{[<%])[- ]* (?P<tag>highlight|codeblock|comment|capture|mermaid|katex)\b )
                  (?s:(?!(?P=opening)).)*? (?:end|/\ ?)(?P=tag) [->%\ ]* [%}]\}
          | ^\$\$ [^$]+ \$\$ )
      | \{(?:%|\{[<%])[- ]* (?P<quote> (?:end|/\ ?)? (?:block)?quote ) \b [^{}]* \}\}?
      | \{% (?:[^%{]|\{(?!%))*+ %\}                    # Liquid and Jinja tags
      | \{\{ (?:[^{}]|\{(?!\{)|\}(?!\}))*+ \}\}        # their variables, and Hugo's shortcodes
      | \{[:\#] [^{}\n]* \} | \{/\* [^{}]* \*/\}       # attributes, and MDX's comments
      | \^\[ [^\[\]\s]*+ \s [^\[\]]*+ \]              # inline footnotes
      | \[\^ [^\[\]\s]+ \](?!:)                        # footnote marks, even if their note is missing
      | (?<![\w:]):{1,2}[a-z]+\[ (?P<wrapped> (?:[^\[\]\n]|\[[^\[\]\n]*\])*+ ) \] (?:\{[^{}\n]*\})?   # directives
      | (?<![\w=])== (?P<marked> [^\s=] [^=\n]{0,300} ) (?<=\S)==(?![\w=])   # highlights
      | (?<!\S)%%(?!\w\b) [^%]{1,2000} %%                # Obsidian's comments, which are private
      | \[![a-z]+\][+-]? | ^!!!\ \w.* | ^\[TOC\]$        # the heads of callouts, and a table of contents
      | ^:{3,} .*                                      # the fences of a callout
      | <[A-Z][a-z][\w.]*+ (?:\s(?:[^<>{]|\{[^{}]*\}|\{\{[^{}]*\}\})*)? />   # components
    )""",
    re.VERBOSE | re.MULTILINE,
)
# Markdown between a component's tags is only rendered once they are gone.
_COMPONENT = re.compile(r"^[ \t]*</?[A-Z][a-z][\w.]*(?:\s[^<>]*)?>[ \t]*$", re.MULTILINE)
_MDX_SCRIPT = re.compile(r"(?:\A\n?|\n\n)(?:import|export) (?![a-z]+ (?!from\b)[a-z]+ [a-z]).*(?:\n(?!```).+)*")
_HEADLINE = re.compile(r"\s*<h1\b")
_ITALIC_LINE = re.compile(r"</h1>\s*<p><em>([^<]{1,300})</em></p>")


def read_markdown(text: str, source: str, is_html: bool = False) -> Post:
    fields, text = split_front_matter(text)
    if source.lower().endswith(".mdx"):
        text = _MDX_SCRIPT.sub("", text)
    markup = _without_templating(text) if is_html else render_markdown(text)
    post = fields.post(source, html_body(markup))
    if not post.title and post.body.blocks and _HEADLINE.match(markup):
        _take_headline(post, markup)
    post.date = post.date or date_in_path(source)
    return post


def markdown_body(text: str) -> Body:
    return html_body(render_markdown(text))


def render_markdown(text: str) -> str:
    from pyromark import Options, html

    options = (
        Options.ENABLE_TABLES
        | Options.ENABLE_FOOTNOTES
        | Options.ENABLE_STRIKETHROUGH
        | Options.ENABLE_TASKLISTS
        | Options.ENABLE_GFM
        | Options.ENABLE_WIKILINKS
    )
    return html(_COMPONENT.sub("", _without_templating(text)), options=options)


def _without_templating(text: str) -> str:
    has_quote_pairs = bool(re.search(r"(?:end|/ ?)(?:block)?quote[->% ]*[%}]\}", text)) if "{" in text else False

    def replace(found: re.Match[str]) -> str:
        if found["code"]:
            return f"<pre>{html.escape(' '.join(found['code'].split()))}</pre>"
        if found["quote"] and has_quote_pairs:
            return "\n\n</blockquote>\n\n" if found["quote"][0] in "e/" else "\n\n<blockquote>\n\n"
        return found["literal"] or found["wrapped"] or found["marked"] or ""

    return _TEMPLATING.sub(replace, text)


def _take_headline(post: Post, markup: str) -> None:
    """An opening "# Title" is the title, and a line in italics under it the subtitle or the date."""
    blocks = post.body.blocks
    if blocks[0].kind == "heading":
        post.title = blocks.pop(0).text
    if len(blocks) > 1 and _ITALIC_LINE.match(markup, markup.find("</h1>")):
        if date := date_in_text(blocks[0].text):
            post.date = post.date or date
            post.body.cuts.append((clutter.BYLINE, blocks.pop(0).text))
        elif not post.subtitle:
            post.subtitle = blocks.pop(0).text
