"""The files that an audit reads, however an editor or a shell last saved them."""

import codecs
import shutil
from array import array
from bisect import bisect
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from tempfile import TemporaryFile
from typing import IO, Any

import jiter

from rollbook.inputs.model import Json
from rollbook.proof.chain import FORMAT
from rollbook.proof.signing import PublicKey
from rollbook.verify.report import Unreadable

MAX_LINE_BYTES = 4 * 1024 * 1024
RUN_ENTRIES = 512
"""As many as the notation's parser remembers, so that no step parses an expression again."""
_RUN_BYTES = 1024 * 1024
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class Export:
    """JSON Lines. Only where each line starts is kept, so any entry can be read again."""

    def __init__(self, file: IO[bytes], wanted: tuple[bytes, ...]) -> None:
        """`ahead` lists the places of the entries whose text holds something in `wanted`."""
        self._file = file
        self._starts = array("q")
        self._line_numbers = array("q")
        self.ahead: list[int] = []
        self._scan(wanted)
        if not self._starts:
            raise Unreadable("it is empty")
        self.first_line = _check_first_line(self.line(0))

    def __len__(self) -> int:
        return len(self._starts) - 1

    def _scan(self, wanted: tuple[bytes, ...]) -> None:
        start, number = 0, 0
        while line := self._file.readline(MAX_LINE_BYTES):
            number += 1
            if len(line) == MAX_LINE_BYTES:
                raise Unreadable(f"line {number} is far too long to be an entry")
            if not _is_blank(line):
                if self._starts and any(text in line for text in wanted):
                    self.ahead.append(len(self._starts))
                self._starts.append(start)
                self._line_numbers.append(number)
            start += len(line)

    def runs(self) -> Iterator[range]:
        """The places of all the entries, in runs that are short enough to hold in memory."""
        first = 1
        while first <= len(self):
            within_bytes = bisect(self._starts, self._starts[first] + _RUN_BYTES)
            following = min(first + RUN_ENTRIES, within_bytes)
            yield range(first, following)
            first = following

    def line(self, place: int) -> Json:
        """Counting from 0 without the blank ones, so in a sound log `place` is an entry's `seq`."""
        self._file.seek(self._starts[place])
        try:
            found = parse_line(self._file.readline())
            if isinstance(found, dict):
                return found
            raise ValueError("not a JSON object")
        except ValueError as error:
            what = "is damaged" if place else "is not the start of a JSON Lines export"
            why = _within_a_line(error)
            raise Unreadable(f"line {self._line_numbers[place]} {what}: {why}") from None


@contextmanager
def as_utf8(file: IO[bytes]) -> Iterator[IO[bytes]]:
    """The same text, seekable even from a pipe, and in UTF-8 even from PowerShell's `>`."""
    if not file.seekable():
        with TemporaryFile() as copy:
            shutil.copyfileobj(file, copy)
            with as_utf8(copy) as readable:
                yield readable
        return
    file.seek(0)
    utf16 = file.read(2) in _UTF16_MARKS
    file.seek(0)
    if not utf16:
        yield file
        return
    with TemporaryFile() as copy:
        try:
            for text in codecs.iterdecode(iter(lambda: file.read(65536), b""), "utf-16"):
                copy.write(text.encode())
        except UnicodeDecodeError:
            raise Unreadable("it starts as UTF-16 text, and does not go on so") from None
        copy.seek(0)
        yield copy


def read_jwks(file: IO[bytes]) -> dict[str, PublicKey]:
    match list(islice(_documents(file), 2)):
        case [{"keys": list()} as jwks]:
            return public_keys(jwks)
    raise Unreadable('it is not a JWKS, which looks like {"keys": [...]}')


def public_keys(jwks: Json) -> dict[str, PublicKey]:
    """By their true thumbprints, whatever `kid` each claims. Other kinds of key are passed over."""
    try:
        keys = [PublicKey(jwk["x"]) for jwk in jwks["keys"] if jwk.get("crv") == "Ed25519"]
    except (AttributeError, KeyError, TypeError, ValueError):
        raise Unreadable("one of its public keys is damaged") from None
    return {key.kid: key for key in keys}


def read_receipts(file: IO[bytes]) -> Iterator[Json]:
    """An entry, a list or page of them, or one of those on each line, as in an older export."""
    no_receipt = Unreadable("it is not a receipt, which is an entry as the service answered it")
    receipt = None
    for document in _documents(file):
        for receipt in _entries_in(document):
            if not (isinstance(receipt, dict) and "seq" in receipt):
                raise no_receipt
            yield receipt
    if receipt is None:
        raise no_receipt


def _entries_in(document: Any) -> list[Any]:
    match document:
        case {"jwks": _}:
            return []
        case {"items": list(entries)} | list(entries):
            return entries
    return [document]


def _documents(file: IO[bytes]) -> Iterator[Any]:
    """One JSON value on each line, read a line at a time; or else one on any number of lines."""
    with as_utf8(file) as readable:
        lines = ((number, line) for number, line in enumerate(readable, 1) if not _is_blank(line))
        for count, (number, line) in enumerate(lines):
            try:
                document = parse_line(line)
            except ValueError as error:
                if count:
                    raise Unreadable(f"line {number} is damaged: {_within_a_line(error)}") from None
                yield _whole_document(readable)
                return
            yield document


def _whole_document(file: IO[bytes]) -> Any:
    file.seek(0)
    try:
        return parse_line(file.read())
    except ValueError as error:
        raise Unreadable(f"it is not JSON: {error}") from None


def _is_blank(line: bytes) -> bool:
    return not line.removeprefix(codecs.BOM_UTF8).strip()


def _within_a_line(error: ValueError) -> str:
    return str(error).replace("line 1 column", "column")


def _check_first_line(line: Json) -> Json:
    match line:
        case {"format": int(found), "head": _} if found > FORMAT:
            raise Unreadable(f"it is in format {found}, which needs a newer Rollbook")
        case {
            "format": 1,
            "campaign": str(),
            "head": {"seq": int(), "hash": str()},
            "jwks": {"keys": list()},
        }:
            return line
    raise Unreadable("its first line should hold format, campaign, head and jwks")


def parse_line(text: bytes) -> Any:
    # With a field twice, a person could read one value while the hash covered the other.
    text = text.removeprefix(codecs.BOM_UTF8).strip()
    return jiter.from_json(text, allow_inf_nan=False, catch_duplicate_keys=True, cache_mode="keys")
