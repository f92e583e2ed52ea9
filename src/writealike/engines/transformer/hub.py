"""The Hugging Face client, as every download sets it up."""

from collections.abc import Callable
from typing import Any

from huggingface_hub import constants
from tqdm.asyncio import tqdm

_LONGEST_WAIT = 86_400  # seconds. People write "forever" as a huge number, and the client's sockets overflow at 25 days


def download_options(on_download: Callable[[float], object]) -> dict[str, Any]:
    """The client's bars give way to `on_download`, since the library never prints."""
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _LONGEST_WAIT)
    constants.HF_HUB_DOWNLOAD_TIMEOUT = min(constants.HF_HUB_DOWNLOAD_TIMEOUT, _LONGEST_WAIT)

    class Reporter(tqdm):  # type: ignore[type-arg]
        def __init__(self, *_: Any, **options: Any) -> None:
            self._counts_bytes = options.get("unit") == "B"
            super().__init__(total=options.get("total"), disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            if self._counts_bytes and self.total and self.total > 1e6:
                on_download(min(1, self.n / self.total))

    return {"tqdm_class": Reporter}
