"""A small file of text or JSON, however the editor or shell saved it."""

import json
from typing import Any, BinaryIO, NamedTuple, Self

from rollbook.cli.failures import Failure
from rollbook.inputs.document import MAX_BODY_BYTES, read_document
from rollbook.refusals import Refusal

_MOST_BYTES = 4 * (MAX_BODY_BYTES + 1)
"""What the service's limit comes to in the widest encoding."""


class SavedFile(NamedTuple):
    name: str
    text: str

    @classmethod
    def read(cls, file: BinaryIO) -> Self:
        name = "standard input" if getattr(file, "name", "<stdin>") == "<stdin>" else file.name
        raw = file.read(_MOST_BYTES + 1)
        too_large = f"{name}: It is larger than the limit of {MAX_BODY_BYTES // 1024} KiB."
        if len(raw) > _MOST_BYTES:
            raise Failure(too_large)
        try:
            # PowerShell's `>` writes UTF-16. A legacy code page cannot be told, and is not guessed.
            text = raw.decode(json.detect_encoding(raw))
        except UnicodeDecodeError as error:
            found = f"It is not UTF-8 or UTF-16 (at byte {error.start})"
            raise Failure(f"{name}: {found}. Save it as UTF-8.") from None
        if not text.strip():
            raise Failure(f"{name}: There is nothing in it.")
        if len(text.encode()) > MAX_BODY_BYTES:
            raise Failure(too_large)
        return cls(name, text)

    def as_json(self) -> Any:
        try:
            return read_document(self.text.encode())
        except Refusal as refusal:
            raise self.fault(refusal.detail.replace("The body", "It")) from None

    def fault(self, words: str) -> Failure:
        return Failure(f"{self.name}: {words}")
