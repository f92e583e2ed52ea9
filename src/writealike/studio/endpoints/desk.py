"""Writing on the desk. Every reply is a piece as `sheet.typeset` gives it, so whatever is on screen can be kept."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import Response

from writealike import Article, Block, CannotWriteError, OptionError, SourceBlock, Voice, WriteOptions, split_draft
from writealike.studio import requests, sheet
from writealike.studio.streams import Json, OnProgress, Work, respond
from writealike.studio.workshop import TheVoice, TheWorkshop, write_command

router = APIRouter(prefix="/api/desk")

_ATTEMPTS = 10


@router.post("/typeset")
def typeset(request: requests.Typeset) -> Json:
    return sheet.typeset(request.markdown, request.original)


@router.post("/check")
def check(request: requests.Typeset, opened: TheVoice) -> Json:
    return asdict(opened.voice.check(sheet.article_of(split_draft(request.markdown))))


@router.post("/write")
async def write(request: requests.Write, opened: TheVoice, workshop: TheWorkshop, connection: Request) -> Response:
    options = workshop.settled(request.keywords("stream"), request.default_engine(opened.voice))

    def show(progress: tuple[Article, float]) -> Json:
        article, done = progress
        return sheet.typeset(article.markdown()) | {"engine": options["engine"], "done": done}

    def run(on_progress: OnProgress) -> Json:
        shares = [0.0]
        article = opened.voice.write(
            on_work=shares.append, on_progress=lambda opening: on_progress((opening, shares[-1])), **options
        )
        repeating = {"command": write_command(opened, options), "edition": opened.edition}
        return show((article, 1)) | repeating | {"notes": article.notes}

    return await respond(Work(run, show, workshop.turn(opened, options["engine"])), connection)


@router.post("/rewrite")
async def rewrite(request: requests.Rewrite, opened: TheVoice, workshop: TheWorkshop, connection: Request) -> Response:
    options = workshop.settled(request.keywords(), "transformer")

    def show(rewritten: Any) -> Json:
        whole = sheet.completed(rewritten.markdown(), request.draft) if rewritten.done < 1 else rewritten.markdown()
        return sheet.typeset(whole, request.draft) | {"notes": rewritten.notes, "done": rewritten.done}

    def run(on_progress: OnProgress) -> Json:
        return show(opened.voice.rewrite(on_progress=on_progress, **options))

    return await respond(Work(run, show, workshop.turn(opened, options["engine"])), connection)


@router.post("/redo")
async def redo(request: requests.Redo, opened: TheVoice, workshop: TheWorkshop, connection: Request) -> Response:
    """A paragraph that means something is said again. One that does not is replaced by a new one."""
    voice = opened.voice
    says_again = request.engine is None or (request.engine == "transformer" and voice.can_rewrite)
    options = workshop.settled({}, "transformer" if says_again else str(request.engine))

    def run(on_progress: OnProgress) -> Json:
        blocks, at = split_draft(request.markdown), request.block
        if at >= len(blocks) or not (number := blocks[at].paragraph):
            raise OptionError("That is no paragraph of prose. Choose another.")
        if says_again:
            # A rewrite of a rewrite would drift ever further from what was meant.
            old = sheet.originals(blocks, request.original)[at] if request.from_original else None
            draft = sheet.with_source(blocks, at, (old or blocks[at]).source)
            result = voice.rewrite(draft, only=[number], on_progress=on_progress, **options)
            markdown, notes = result.markdown(), result.notes
        else:
            markdown, notes = sheet.with_source(blocks, at, _new_paragraph(voice, blocks, at, options)), ()
        return sheet.typeset(markdown, request.original) | {"notes": notes, "done": 1}

    return await respond(Work(run, lambda _: {}, workshop.turn(opened, options["engine"])), connection, stream=False)


def _new_paragraph(voice: Voice, blocks: Sequence[SourceBlock], at: int, options: dict[str, Any]) -> str:
    """The engine does not see its neighbours, with which it could still make too long a copy."""
    limit = int(WriteOptions.max_copy)
    before, after = (" ".join(block.text for block in side).split() for side in (blocks[:at], blocks[at + 1 :]))
    for attempt in range(_ATTEMPTS):
        text = voice.paragraph(blocks[at].text, **options | {"seed": options["seed"] + attempt})
        if voice.check(" ".join([*before[-limit:], text, *after[:limit]])).longest <= limit:
            return Article(blocks=(Block("paragraph", text),)).markdown().rstrip()
    raise CannotWriteError("Each new paragraph would copy too much together with its neighbours. Try again.")
