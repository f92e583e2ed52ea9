"""Rewriting a draft's source in place: its prose changes, and every other letter of it stays."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from writealike.api.given import open_draft
from writealike.api.manuscript import Manuscript
from writealike.engines.protocol import Engine
from writealike.errors import OptionError, counted
from writealike.read.prose import Inline, Prose, find_prose
from writealike.render.formats import escape
from writealike.text.sentences import ends_sentence
from writealike.text.spacing import bare_words
from writealike.write.neural.passages import Paragraph, Part
from writealike.write.tasks.rewrite import RewriteOptions, check_draft, check_engine, rewrite
from writealike.write.writer import Writer


@dataclass(frozen=True)
class Rewrite:
    source: str
    """The draft with its prose rewritten. While the work goes on, only the opening that is settled."""
    notes: Sequence[str] = ()
    """What was left as the user wrote it, and why."""
    done: float = 1.0

    def markdown(self) -> str:
        return self.source


def rewrite_draft(writer: Writer, engine_name: str, load: Callable[[str], Engine], options: RewriteOptions) -> Rewrite:
    manuscript = open_draft(options.draft)
    check_draft(manuscript.article, writer.archive.settings.splitting.language)
    text, blocks = manuscript.text or "", list(prose_blocks(manuscript))
    count = sum(not block.prose.is_item for block in blocks)
    if max(options.only, default=0) > count:
        raise OptionError(
            f"--only {max(options.only)} is past the draft's {counted(count, 'paragraph')}. Count from 1."
        )
    blocks = [b for b in blocks if not options.only or (not b.prose.is_item and b.number in options.only)]
    chosen = [block for block in blocks if block.is_plain]
    engine = load(engine_name)
    check_engine(engine.name, engine.rewrites)

    spell = str if manuscript.is_plain else escape
    result = Rewrite(text + "\n")
    for done, finished in rewrite(writer, engine, options, [block.paragraph() for block in chosen]):
        pieces, at = [], 0
        notes = {
            b.prose.start: f"{b.name} stays as you wrote it: it holds markup or line breaks."
            for b in blocks
            if not b.is_plain
        }
        for index, block in enumerate(chosen):
            pieces.append(text[at : block.prose.start])
            if (parts := finished.get(index)) is None:
                break
            pieces.append(_respelled(block.prose, parts, spell) or text[block.prose.start : block.prose.end])
            at = block.prose.end
            if problems := [part.problem for part in parts if part.problem]:
                what = block.name if len(problems) == len(parts) else f"Part of {block.name.lower()}"
                notes[block.prose.start] = (
                    f"{what} stays as you wrote it: no rewrite was faithful, and one {problems[0]}."
                )
        else:
            pieces.append(text[at:] + "\n")
        result = Rewrite("".join(pieces), [notes[start] for start in sorted(notes)], done)
        if options.on_progress:
            options.on_progress(result)
    return result


@dataclass(frozen=True)
class _Block:
    prose: Prose
    number: int
    """Among the paragraphs, or among the list items."""
    before: str
    is_plain: bool
    """Whether it is read as just its words, with no markup of any other dialect in it."""

    @property
    def name(self) -> str:
        return f"{'List item' if self.prose.is_item else 'Paragraph'} {self.number}"

    def paragraph(self) -> Paragraph:
        fixed = [_anchored(self.prose.plain, inline) for inline in self.prose.inlines if not inline.is_emphasis]
        return Paragraph(self.prose.plain, self.before, [(inline.start, inline.end) for inline in fixed])


def prose_blocks(manuscript: Manuscript) -> Iterator[_Block]:
    """What the parser finds, as far as the readers agree that it is the author's prose and not, say, a shortcode's."""
    own = [block.text for block in manuscript.article.blocks if block.kind in ("paragraph", "item")]
    whole = {bare_words(text).replace(" ", "") for text in own if "\n" not in text}
    openings = {tuple(bare_words(text).split()[:3]) for text in own}
    counts, before = [0, 0], manuscript.article.title or ""
    for prose in find_prose(manuscript.text or ""):
        words = bare_words(prose.plain)
        if (is_plain := words.replace(" ", "") in whole) or tuple(words.split()[:3]) in openings:
            counts[prose.is_item] += 1
            yield _Block(prose, counts[prose.is_item], before, is_plain and "\n" not in prose.plain)
            before = prose.plain


def _anchored(plain: str, inline: Inline) -> Inline:
    """A mark with no words, such as a footnote's, holds on to the word before it, unless a sentence ends there."""
    opening = plain[: inline.start]
    if inline.start < inline.end or not opening.strip() or ends_sentence(opening) or not plain[inline.end :].strip():
        return inline
    start = opening.rstrip().rfind(" ") + 1
    return inline._replace(start=start, end=len(opening.rstrip()))


def _respelled(prose: Prose, parts: Sequence[Part], spell: Callable[[str], str]) -> str:
    """The new text with the draft's inline markup on the same words, or "" if nothing changed."""
    plain = prose.plain
    if all(part.text == plain[part.start : part.end] for part in parts):
        return ""
    new, places, at = "", [], 0
    for part in parts:
        new += plain[at : part.start]
        places.append((part, len(new)))
        new, at = new + part.text, part.end
    new += plain[at:]

    spans: list[tuple[int, int, str]] = []
    for inline in sorted(prose.inlines, key=lambda inline: inline.is_emphasis):
        anchor = _anchored(plain, inline)
        part, shift = next(((p, s) for p, s in reversed(places) if p.start <= anchor.start), places[0])
        if not (words := plain[anchor.start : anchor.end]):
            place = shift + (
                anchor.start - part.start if anchor.start <= part.start else len(part.text) + anchor.start - part.end
            )
            spans.append((place, place, inline.source))
            continue
        pattern = re.compile(rf"(?<!\w){re.escape(words)}(?!\w)")
        found = [m.span() for m in pattern.finditer(new, shift, shift + len(part.text))]
        nth = len(pattern.findall(plain, part.start, anchor.start))
        for start, end in found[nth : nth + 1] + found:
            if anchor is not inline:  # it follows its word
                spans.append((end, end, plain[anchor.end : inline.start] + inline.source))
                break
            if not any(first < end and start < last for first, last, _ in spans):
                spans.append((start, end, inline.source))
                break
        else:
            if not inline.is_emphasis:
                return ""
    pieces, at = [], 0
    for start, end, source in sorted(spans, key=lambda span: span[:2]):
        pieces += [_inside(new[at:start], spell, at == 0), " ".join(source.split("\n"))]
        at = max(at, end)
    return "".join(pieces) + _inside(new[at:], spell, at == 0)


def _inside(text: str, spell: Callable[[str], str], opens_line: bool) -> str:
    return spell(text) if opens_line else spell(f"a{text}")[1:]
