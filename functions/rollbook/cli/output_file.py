"""Writing a file that the user named, so that it is not touched until the new one is whole."""

import errno
import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from rollbook.cli.failures import ExitCode, Failure
from rollbook.operations.scratch import move_into_place, scratch_in
from rollbook.operations.signals import unwinding_on_signals

_CANNOT_BE_REPLACED = (errno.EACCES, errno.EPERM, errno.EROFS, errno.EXDEV, errno.EBUSY)
"""As with a file in someone else's folder, or one that is mounted into a container."""


@contextmanager
def output_file(path: Path) -> Iterator[BinaryIO]:
    """A file is on the disk when this ends. A pipe or a device is written to as it is."""
    try:
        with path.open("wb") if _is_stream(path) else _replacing(path.resolve()) as output:
            yield output
    except BrokenPipeError:
        raise
    except OSError as error:  # It may name the draft, which means nothing to the user.
        raise Failure(f"Cannot write {path}: {error.strerror or error}.", ExitCode.FAILED) from None


def _is_stream(path: Path) -> bool:
    with suppress(FileNotFoundError):
        return not stat.S_ISREG(path.stat().st_mode) or _names_a_descriptor(path)
    return False


def _names_a_descriptor(path: Path) -> bool:
    """As /dev/stdout does. Whoever holds that open would never see a file put in its place."""
    if path.parent.resolve() == Path("/dev/fd").resolve():
        return True
    return path.is_symlink() and _names_a_descriptor(path.parent / path.readlink())


@contextmanager
def _replacing(file: Path) -> Iterator[BinaryIO]:
    folder = file.parent
    if file.exists():
        os.close(os.open(file, os.O_WRONLY))  # A rename would not respect a read-only file.
        folder = folder if os.access(folder, os.W_OK) else Path(tempfile.gettempdir())
    with unwinding_on_signals(), scratch_in(folder) as scratch:
        draft = scratch / "draft"
        with draft.open("wb") as output:
            wanted = (file if file.exists() else draft).stat()
            draft.chmod(0o600)
            yield output
            output.flush()
            os.fsync(output.fileno())
        if os.name == "posix":
            with suppress(PermissionError):  # Only root may give a file away.
                os.chown(draft, -1, wanted.st_gid)
                os.chown(draft, wanted.st_uid, -1)
        draft.chmod(stat.S_IMODE(wanted.st_mode))
        try:
            move_into_place(draft, file)
        except OSError as error:
            if error.errno not in _CANNOT_BE_REPLACED:
                raise
            _copy_over(draft, file)


def _copy_over(draft: Path, file: Path) -> None:
    with draft.open("rb") as whole, file.open("wb") as output:
        shutil.copyfileobj(whole, output)
        output.flush()
        os.fsync(output.fileno())
