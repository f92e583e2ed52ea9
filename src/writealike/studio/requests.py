"""What the endpoints take: the Python API's options, less those that JSON cannot hold or that name a file."""

from collections.abc import Sequence
from dataclasses import MISSING
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, create_model

import writealike

MOST_WORDS = 5_000
MOST_NEURAL_SENTENCES = 50

_Text = Annotated[str, Field(max_length=2_000)]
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
    stream: bool = False


class Rewrite(_model(writealike.RewriteOptions)):  # type: ignore[misc]
    draft: str = Field(max_length=10 * MOST_WORDS)
    candidates: int | None = Field(None, ge=1, le=8)


class Next(_model(writealike.NextOptions)):  # type: ignore[misc]
    top: int = Field(20, ge=1, le=1_000)


class Why(_model(writealike.EvidenceOptions)): ...  # type: ignore[misc]


class Deal(_model(writealike.RoundOptions)): ...  # type: ignore[misc]


class Check(JsonBody):
    text: str
