"""Making, switching, tuning and judging voices."""

from contextlib import nullcontext

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import Response
from starlette.datastructures import UploadFile

from writealike import OptionError
from writealike.studio import requests
from writealike.studio.streams import Json, Work, respond
from writealike.studio.tuning import Tuning
from writealike.studio.upload import MOST_FILES, Upload
from writealike.studio.voices import edition_of, key_of
from writealike.studio.workshop import TheVoice, TheWorkshop, Workshop

router = APIRouter(prefix="/api/voices")


@router.get("/state")
def state(workshop: TheWorkshop) -> Json:
    tuning = workshop.tuning and workshop.tuning.state()  # first, so that one that has ended comes with its voice
    voices, opened = workshop.voices, workshop.voices.current()
    return {
        "folder": str(voices.folder),
        "voices": [{"key": key_of(path), "name": path.stem, "edition": edition_of(path)} for path in voices.paths()],
        "voice": opened and opened.description,
        "was_given": bool(voices.given),
        "tuning": tuning,
    }


@router.post("/switch")
def switch(request: requests.Switch, workshop: TheWorkshop) -> None:
    workshop.switch(request.voice)


@router.post("/upload")
async def upload(connection: Request, workshop: TheWorkshop) -> Json:
    async with connection.form(max_files=MOST_FILES, max_fields=0) as form:
        files = [(each.filename or "", each.file) for _, each in form.multi_items() if isinstance(each, UploadFile)]
        return await run_in_threadpool(lambda: _held(Upload.of(files), workshop))


@router.post("/sample")
def sample(workshop: TheWorkshop) -> Json:
    return _held(Upload.sample(), workshop)


@router.post("/read")
def read(request: requests.Read, workshop: TheWorkshop) -> Json:
    return _upload(request.upload, workshop).read(request.keywords("upload"))


@router.post("/make")
def make(request: requests.Make, workshop: TheWorkshop) -> None:
    with workshop.voices.new_path(request.name.strip()) as path:
        _upload(request.upload, workshop).learn(request.reading, set(request.without)).save(path)
    workshop.replace_upload(None)
    workshop.switch(key_of(path))


@router.post("/tune")
async def tune(request: requests.Tune, opened: TheVoice, workshop: TheWorkshop) -> None:
    """It runs on the event loop, so two requests cannot both find that nothing is being tuned."""
    if path := workshop.being_tuned():
        raise OptionError(f"“{path.stem}” is being tuned. Wait for that, or stop it.")
    is_first = request.engine == "transformer" and request.engine not in opened.voice.tuned_engines
    workshop.tuning = Tuning(opened.path, request.engine, request.minutes, workshop.base if is_first else None)


@router.post("/stop")
def stop_tuning(workshop: TheWorkshop) -> None:
    if workshop.tuning:
        workshop.tuning.stop()


@router.post("/compare")
async def compare(opened: TheVoice, connection: Request) -> Response:
    work = Work(
        lambda on_progress: {"page": opened.comparison(on_progress).html(), "done": 1},
        lambda progress: {"activity": progress.activity, "done": progress.fraction},
        nullcontext(),
    )
    return await respond(work, connection)


def _held(upload: Upload, workshop: Workshop) -> Json:
    workshop.replace_upload(upload)
    return {"upload": upload.id, "name": workshop.voices.free_name(upload.name)}


def _upload(id_: str, workshop: Workshop) -> Upload:
    if not (upload := workshop.upload) or upload.id != id_:
        raise OptionError("The studio no longer has those files. Give them once more.")
    return upload
