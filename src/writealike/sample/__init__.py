"""An invented, model-written newsletter from the secretary of an allotment society.
Its people, places and events are all made up."""

from pathlib import Path


def sample_paths() -> list[Path]:
    """Return the newsletter's Markdown files, oldest first."""
    return sorted(Path(__file__).parent.glob("*.md"))
