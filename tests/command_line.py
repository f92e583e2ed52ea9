"""Runs a command in this process."""

from click.testing import CliRunner

from writealike.cli import commands


def run(*arguments, status=0, **options):
    result = CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False, **options)
    assert result.exit_code == status, result.output
    return result
