"""Where downloaded and prepared models are kept."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """All that it holds can be fetched or made again."""
    return Path(os.environ.get("WRITEALIKE_CACHE") or platformdirs.user_cache_path("writealike"))
