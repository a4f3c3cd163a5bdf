"""Where a client keeps what it has seen."""

import os
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Protocol

_WAIT_SECONDS = 3


class Memory(Protocol):
    """Texts by name. It holds no token, but the evidence of an alarm may hold a hidden roll."""

    def update(self, name: str, change: Callable[[str | None], str]) -> None:
        """Replace the text, `None` at first, with `change(text)`, and let no one write between.

        It may call `change` again if someone did.
        """


class FileMemory:
    """In one SQLite file, which threads and processes may share."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(os.path.expanduser(path))  # noqa: PTH111, as `Path` raises with no home.

    def update(self, name: str, change: Callable[[str | None], str]) -> None:
        import sqlite3  # A client with no memory does without it.

        if not self.path.exists():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.touch(mode=0o600)
        with closing(sqlite3.connect(self.path, _WAIT_SECONDS)) as file, file:
            file.execute("BEGIN IMMEDIATE")
            file.execute("CREATE TABLE IF NOT EXISTS memory (name TEXT PRIMARY KEY, text TEXT)")
            found = file.execute("SELECT text FROM memory WHERE name = ?", [name]).fetchone()
            (before,) = found or [None]
            if (after := change(before)) != before:
                file.execute("REPLACE INTO memory VALUES (?, ?)", [name, after])
