"""The entry point of the erasing function, which template.yaml has run once a minute."""

import os
from contextlib import suppress
from functools import cache
from typing import Any

from rollbook.erasing.dynamodb import dynamo_eraser
from rollbook.erasing.eraser import Eraser
from rollbook.inputs.model import Json
from rollbook.service.context import Clock
from rollbook.store.aws import aws_client
from rollbook.store.base import Unavailable
from rollbook.store.deadline import OutOfTime, deadline

WORK_SECONDS = 50
"""It stops before the next run starts, which takes up where it left off."""
_FAILURES = 5
"""A run ends at so many, and Lambda counts an error. Each before that is followed by a pause."""


def erase(event: Json, context: Any) -> Json:
    work(eraser(), Clock())
    return {}


def work(eraser: Eraser, clock: Clock) -> None:
    until, failures = clock.monotonic() + WORK_SECONDS, 0
    with suppress(OutOfTime), deadline(lambda: until - clock.monotonic()):
        while True:
            try:
                if not eraser.erase_some():
                    return
            except Unavailable:
                if (failures := failures + 1) == _FAILURES:
                    raise
                clock.sleep(1)


@cache
def eraser() -> Eraser:
    return dynamo_eraser(aws_client("dynamodb"), os.environ["ROLLBOOK_TABLE"], Clock())
