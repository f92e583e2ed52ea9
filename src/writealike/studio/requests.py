"""What the endpoints take: the Python API's options, less those that JSON cannot hold or that name a file."""

from collections.abc import Sequence
from dataclasses import MISSING
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, create_model

import writealike

MOST_WORDS = 5_000
MOST_NEURAL_SENTENCES = 50
MOST_MINUTES = 24 * 60

_Text = Annotated[str, Field(max_length=2_000)]
_Draft = Annotated[str, Field(max_length=10 * MOST_WORDS)]
_Piece = Annotated[str, Field(max_length=20 * MOST_WORDS)]  # a draft, with room to grow
_IN_JSON: dict[Any, Any] = {
    str: _Text,
    int: Annotated[int, Field(lt=2**63)],
    Sequence[int]: Annotated[list[int], Field(max_length=100)] | int,
    Sequence[str]: Annotated[list[_Text], Field(max_length=100)] | _Text,
}


class JsonBody(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    def keywords(self, *without: str) -> dict[str, Any]:
        return self.model_dump(exclude_none=True, exclude=set(without))


def _model(options: type[writealike.Options]) -> Any:
    fields: dict[str, Any] = {}
    for name, declared in options.declared.items():
        if declared.is_plain_data:
            kind: Any = None
            for alternative in declared.types:
                kind = _IN_JSON.get(alternative, alternative) | kind
            fields[name] = kind, ... if declared.default is MISSING else None
    return create_model(options.__name__, __base__=JsonBody, **fields)


# Each limits what one request may cost more tightly than the API does.
class Say(_model(writealike.SayOptions)):  # type: ignore[misc]
    n: int = Field(1, ge=1, le=1_000)


class Write(_model(writealike.WriteOptions)):  # type: ignore[misc]
    words: int | None = Field(None, ge=1, le=MOST_WORDS)
    notes: _Draft | None = None
    stream: bool = False

    def default_engine(self, voice: writealike.Voice) -> str:
        return "transformer" if self.notes else voice.default_engine()


class Rewrite(_model(writealike.RewriteOptions)):  # type: ignore[misc]
    draft: _Draft
    candidates: int | None = Field(None, ge=1, le=8)


class Next(_model(writealike.NextOptions)):  # type: ignore[misc]
    top: int = Field(20, ge=1, le=1_000)


class Why(_model(writealike.EvidenceOptions)): ...  # type: ignore[misc]


class Deal(_model(writealike.RoundOptions)): ...  # type: ignore[misc]


class Check(JsonBody):
    text: str


class Read(_model(writealike.ReadOptions)):  # type: ignore[misc]
    upload: _Text


class Make(JsonBody):
    upload: _Text
    reading: _Text
    name: _Text
    without: list[int]


class Switch(JsonBody):
    voice: _Text


class Tune(JsonBody):
    engine: Literal["transformer", "lstm"]
    minutes: float = Field(gt=0, le=MOST_MINUTES)


class Typeset(JsonBody):
    markdown: _Piece
    original: _Piece | None = None


class Redo(Typeset):
    block: int = Field(ge=0)
    engine: _Text | None = None
    """The one that wrote the piece, unless it comes from the user's draft."""
    from_original: bool = False


class Piece(JsonBody):
    piece: _Text


class Version(Piece):
    id: _Text
    markdown: str
    original: str | None = None
    title: str = ""
    notes: list[str] = []
    voice: _Text
    edition: _Text | None = None
    engine: _Text | None = None
    command: str | None = None
    edited: bool = False
    undone: bool = False


class Played(JsonBody):
    id: _Text
    voice: _Text
    engine: _Text
    is_right: bool
