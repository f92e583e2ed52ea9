"""What the endpoints take. The fields are the Python API's keywords, less any that name a file."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

MOST_WORDS = 5_000
MOST_SENTENCES, MOST_NEURAL_SENTENCES = 1_000, 50

Text = Annotated[str, Field(max_length=2_000)]
Texts = Annotated[list[Text], Field(max_length=100)]


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    def keywords(self, *without: str) -> dict[str, Any]:
        return self.model_dump(exclude_none=True, exclude=set(without))


class Drawn(Request):
    engine: Text | None = None
    seed: int | None = Field(None, ge=0, lt=2**63)


class Controlled(Drawn):
    start: Text | None = None
    temperature: float | None = None
    top_k: int | None = Field(None, lt=2**31)
    top_p: float | None = None
    min_p: float | None = None
    backoff: float | None = None
    ban: Texts | Text | None = None
    allow: Texts | Text | None = None
    max_copy: int | Literal["off"] | None = None


class Say(Controlled):
    n: int = Field(1, ge=1, le=MOST_SENTENCES)
    include: Text | None = None
    end: Text | None = None
    min_words: int | None = None
    max_words: int | None = None
    max_chars: int | None = None


class Write(Controlled):
    title: Text | None = None
    about: Text | None = None
    heading: Texts | Text | None = None
    words: int | None = Field(None, ge=1, le=MOST_WORDS)
    stream: bool = False


class Context(Request):
    words: Text
    engine: Text | None = None
    at_start: bool = False


class Next(Context):
    top: int = Field(20, ge=1, le=1_000)


class Evidence(Context):
    word: Text


class Check(Request):
    text: str
