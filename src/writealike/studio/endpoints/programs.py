"""The Python API over JSON."""

from dataclasses import asdict
from typing import Any

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse, Response

from writealike import OptionError
from writealike.studio import requests
from writealike.studio.streams import Json, OnProgress, Work, respond
from writealike.studio.workshop import TheVoice, TheWorkshop, write_command

router = APIRouter()


@router.get("/api/info")
def info(opened: TheVoice) -> Json:
    return opened.info


@router.post("/api/say")
async def say(request: requests.Say, opened: TheVoice, workshop: TheWorkshop) -> Json:
    options = workshop.settled(request.keywords(), opened.voice.default_engine())
    if options["engine"] in opened.voice.tuned_engines and request.n > requests.MOST_NEURAL_SENTENCES:
        raise OptionError(f"n can be at most {requests.MOST_NEURAL_SENTENCES} on a neural engine.")
    async with workshop.turn(opened, options["engine"]):
        sentences = await run_in_threadpool(opened.voice.say, history=workshop.standing.get("history"), **options)
    return {"sentences": sentences, "notes": sentences.notes, "engine": options["engine"], "seed": options["seed"]}


@router.post("/api/write")
async def write(request: requests.Write, opened: TheVoice, workshop: TheWorkshop, connection: Request) -> Response:
    options = workshop.settled(request.keywords("stream"), request.default_engine(opened.voice))

    def run(on_progress: OnProgress) -> Json:
        article = opened.voice.write(on_progress=on_progress, **options)
        return {
            "article": article.to_dict(),
            "html": article.html(fragment=True),
            "markdown": article.markdown(),
            "page": article.html(),
            "runs": list(map(asdict, opened.voice.check(article).runs)),
            "notes": article.notes,
            "command": write_command(opened, options),
            "engine": options["engine"],
            "seed": options["seed"],
        }

    work = Work(run, lambda article: {"html": article.html(fragment=True)}, workshop.turn(opened, options["engine"]))
    return await respond(work, connection, request.stream)


@router.post("/api/rewrite")
async def rewrite(request: requests.Rewrite, opened: TheVoice, workshop: TheWorkshop, connection: Request) -> Response:
    options = workshop.settled(request.keywords(), "transformer")

    def run(on_progress: OnProgress) -> Json:
        result = opened.voice.rewrite(on_progress=on_progress, **options)
        return {"markdown": result.markdown(), "notes": result.notes, "seed": options["seed"]}

    return await respond(Work(run, lambda _: {}, workshop.turn(opened, options["engine"])), connection, stream=False)


@router.post("/api/next")
def next_words(request: requests.Next, opened: TheVoice) -> Json:
    prediction = opened.voice.next(**request.keywords())
    return {
        "next": list(prediction.items()),
        "context": prediction.context,
        "attached": prediction.attached,
        "contexts": [asdict(context) | {"name": context.name} for context in prediction.contexts],
    }


@router.post("/api/evidence")
def evidence(request: requests.Why, opened: TheVoice) -> Json:
    return asdict(opened.voice.evidence(**request.keywords()))


@router.post("/api/check")
def check(request: requests.Check, opened: TheVoice) -> Json:
    return asdict(opened.voice.check(**request.keywords()))


@router.post("/api/round")
async def deal(request: requests.Deal, opened: TheVoice, workshop: TheWorkshop) -> Json:
    options: dict[str, Any] = {"engine": opened.voice.default_engine()} | request.keywords()
    async with workshop.turn(opened, options["engine"]):
        dealt = await run_in_threadpool(opened.voice.real_or_imitation, **options)
    return asdict(dealt) | {"engine": options["engine"]}


@router.get("/api/compare")
def compare(opened: TheVoice) -> Json:
    return opened.comparison().to_dict()


@router.get("/report", response_class=HTMLResponse)
def report(opened: TheVoice) -> str:
    return opened.comparison().html()
