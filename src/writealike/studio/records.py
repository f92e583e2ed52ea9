"""What the page keeps: every version of every piece, its forms, and the game's rounds. One SQLite file holds them."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from writealike import OptionError

_SCHEMA = """
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS versions (id TEXT PRIMARY KEY, piece TEXT, undone INTEGER, saved TEXT, record TEXT);
CREATE INDEX IF NOT EXISTS versions_by_piece ON versions (piece);
CREATE TABLE IF NOT EXISTS rounds (id TEXT PRIMARY KEY, voice TEXT, engine TEXT, is_right INTEGER);
CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT);
"""


class Records:
    """Saving the same thing twice does no harm, so a page may try again until it hears back."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def save_version(self, version: dict[str, Any]) -> None:
        self._write(
            """INSERT INTO versions VALUES (?, ?, ?, strftime('%Y-%m-%dT%H:%M:%fZ'), ?) ON CONFLICT (id)
            DO UPDATE SET undone = excluded.undone, saved = excluded.saved, record = excluded.record""",
            *(version["id"], version["piece"], version["undone"], json.dumps(version)),
        )

    def versions(self, piece: str) -> list[dict[str, Any]]:
        rows = self._read("SELECT record FROM versions WHERE piece = ? ORDER BY rowid", piece)
        return [json.loads(row["record"]) for row in rows]

    def pieces(self) -> list[dict[str, Any]]:
        """Each as its latest version that stands, newest first."""
        return self._read(
            """SELECT piece, saved, json_extract(record, '$.title') AS title, json_extract(record, '$.voice') AS voice
            FROM versions WHERE rowid IN (SELECT max(rowid) FROM versions WHERE NOT undone GROUP BY piece)
            ORDER BY saved DESC"""
        )

    def delete_piece(self, piece: str) -> None:
        self._write("DELETE FROM versions WHERE piece = ?", piece)

    def save_round(self, id_: str, voice: str, engine: str, is_right: bool) -> None:
        self._write("INSERT OR IGNORE INTO rounds VALUES (?, ?, ?, ?)", id_, voice, engine, is_right)

    def scores(self, voice: str) -> list[dict[str, Any]]:
        return self._read(
            """SELECT engine, sum(is_right) AS "right", count(*) AS rounds FROM rounds WHERE voice = ?
            GROUP BY engine ORDER BY min(rowid)""",
            voice,
        )

    def save_setting(self, name: str, value: Any) -> None:
        self._write("REPLACE INTO settings VALUES (?, ?)", name, json.dumps(value))

    def setting(self, name: str) -> Any:
        rows = self._read("SELECT value FROM settings WHERE name = ?", name)
        return json.loads(rows[0]["value"]) if rows else None

    def _read(self, statement: str, *values: Any) -> list[dict[str, Any]]:
        """A studio that only serves a program makes no file."""
        return self._write(statement, *values) if self._path.exists() else []

    def _write(self, statement: str, *values: Any) -> list[dict[str, Any]]:
        try:
            if not self._path.exists():
                self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._path.touch(mode=0o600)
            with closing(sqlite3.connect(self._path)) as database, database:
                database.row_factory = sqlite3.Row
                return list(map(dict, database.executescript(_SCHEMA).execute(statement, values)))
        except (OSError, sqlite3.Error) as error:
            reason = getattr(error, "strerror", None) or error
            raise OptionError(f"Cannot keep your work in {self._path}: {reason}. Give serve other --voices.") from error
