"""The command line: each command parses its options and calls the Python API."""

import gc
import io
import sys
from importlib import import_module
from typing import Any

import click

from writealike.errors import WritealikeError

# In the order that a new user meets them. A command's module is imported only when it is run.
_MODULES = {
    "demo": "writing",
    "read": "read",
    "learn": "voices",
    "tune": "tune",
    "rewrite": "rewrite",
    "write": "writing",
    "say": "writing",
    "next": "writing",
    "check": "judging",
    "score": "judging",
    "compare": "judging",
    "info": "voices",
    "add": "voices",
    "remove": "voices",
    "export": "voices",
    "serve": "serve",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in _MODULES:
            return None
        found = vars(import_module(f"{__name__}.{_MODULES[name]}")).values()
        return next(command for command in found if isinstance(command, click.Command) and command.name == name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except WritealikeError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise  # click ends quietly, as `say | head` should
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(
                f"{place}{error.strerror or error}. Check the path, and that there is room."
            ) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="writealike", prog_name="writealike")
def commands() -> None:
    """Write new sentences and whole articles in an author's voice.

    Try `writealike demo`, and then `writealike write YOUR-POSTS/`.
    """


def main() -> None:
    gc.freeze()  # what the imports made lives to the end, so no collection need walk it, nor the one at exit
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Files and pipes get UTF-8 on every system. A console gets what it can show.
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
    commands(prog_name="writealike")
