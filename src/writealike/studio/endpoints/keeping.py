"""What the page saves, and finds again."""

from fastapi import APIRouter

from writealike.studio import requests
from writealike.studio.streams import Json
from writealike.studio.workshop import TheVoice, TheWorkshop

router = APIRouter(prefix="/api/kept")


@router.get("/pieces")
def pieces(workshop: TheWorkshop) -> list[Json]:
    return workshop.records.pieces()


@router.get("/pieces/{piece}")
def versions(piece: str, workshop: TheWorkshop) -> list[Json]:
    return workshop.records.versions(piece)


@router.post("/version")
def save_version(request: requests.Version, workshop: TheWorkshop) -> None:
    workshop.records.save_version(request.model_dump())


@router.post("/deletion")
def delete_piece(request: requests.Piece, workshop: TheWorkshop) -> None:
    workshop.records.delete_piece(request.piece)


@router.get("/form")
def form(workshop: TheWorkshop) -> Json:
    return workshop.records.setting("form") or {}


@router.post("/form")
def save_form(request: dict[str, str], workshop: TheWorkshop) -> None:
    workshop.records.save_setting("form", request)


@router.get("/scores")
def scores(opened: TheVoice, workshop: TheWorkshop) -> list[Json]:
    return workshop.records.scores(opened.key)


@router.post("/round")
def save_round(request: requests.Played, workshop: TheWorkshop) -> None:
    workshop.records.save_round(request.id, request.voice, request.engine, request.is_right)
