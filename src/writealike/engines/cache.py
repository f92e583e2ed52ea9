"""Where downloaded and prepared models are kept."""

import os
from pathlib import Path


def cache_folder() -> Path:
    """All that it holds can be fetched or made again."""
    import platformdirs

    return Path(os.environ.get("WRITEALIKE_CACHE") or platformdirs.user_cache_path("writealike"))


def forget_tuned_models() -> None:
    """Nothing tells which of them came from a voice's earlier tunings, so all go. The others are made again."""
    import shutil

    shutil.rmtree(cache_folder() / "transformer", ignore_errors=True)
