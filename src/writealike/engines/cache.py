"""Where downloaded and prepared models are kept."""

import os
from pathlib import Path


def cache_folder() -> Path:
    """All that it holds can be fetched or made again."""
    import platformdirs

    return Path(os.environ.get("WRITEALIKE_CACHE") or platformdirs.user_cache_path("writealike"))


def forget_tuned_models() -> None:
    """Up to 0.2.0, each tuning was merged into a model here, which would outlive the posts that it learned from."""
    import shutil

    shutil.rmtree(cache_folder() / "transformer", ignore_errors=True)
