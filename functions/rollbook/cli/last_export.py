"""Deleting a campaign once a file holds all of it, and ending that file with the deletion."""

import json
import os
from collections import deque
from contextlib import suppress
from pathlib import Path

from rollbook.cli.exporting import export_to
from rollbook.cli.failures import ExitCode, Failure
from rollbook.cli.terminal import json_line, note, warn
from rollbook.client import CampaignDeleted, Conflict, Entry, Rollbook

_TRIES = 3


def check_may_replace(file: Path, campaign: str) -> None:
    """It may be all that is left of another."""
    if file == Path("-"):
        raise Failure("--export needs a file, so that the copy is on the disk before the deletion.")
    if file.exists() and _last_line(file).get("campaign") != campaign:
        raise Failure(f"{file} is there already, and is no export of {campaign}. Name another.")


def export_and_delete(rollbook: Rollbook, campaign: str, file: Path) -> Entry:
    """It can be run again, wherever it was cut short."""
    try:
        entry = _delete_when_whole(rollbook, campaign, file)
    except CampaignDeleted as deleted:
        entry = deleted.entry
    last = _last_line(file).get("hash")
    if last == entry["prev"]:
        with file.open("ab") as export:
            export.write(json_line(entry))
            export.flush()
            os.fsync(export.fileno())
    elif last != entry["hash"]:
        warn(f"It had been deleted already, and {file} does not hold all of it.")
    return entry


def _delete_when_whole(rollbook: Rollbook, campaign: str, file: Path) -> Entry:
    for _ in range(_TRIES):
        rollbook.rotate_seeds()  # Or the latest dice could never be checked.
        last = export_to(rollbook, file)
        try:
            return rollbook.delete_campaign(campaign, last=last)
        except Conflict:
            note("Someone has written to the log since.")
    detail = "Nothing was deleted, as people are still playing. Revoke their keys, or try later."
    raise Failure(detail, ExitCode.CONFLICT)


def _last_line(file: Path) -> dict[str, object]:
    """Empty, unless it is a JSON object. Every line of an export names its campaign."""
    if file.is_file():
        with file.open("rb") as lines, suppress(IndexError, TypeError, ValueError):
            return dict(json.loads(deque(lines, maxlen=1)[0]))
    return {}
