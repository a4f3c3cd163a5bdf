"""Erasing deleted campaigns under `rollbook serve`, in a thread that may die at any moment."""

import threading
import time
from typing import NoReturn

from aws_lambda_powertools import Logger

from rollbook.api.app import App
from rollbook.erasing.eraser import Eraser
from rollbook.erasing.sqlite import SqliteRemover
from rollbook.server.data_dir import DataDir
from rollbook.service.context import Clock
from rollbook.store.base import Unavailable
from rollbook.store.sqlite import SqliteStore

CHECK_SECONDS = 1
SQLITE_CONTENTS_SECONDS = 2
"""There a commit is seen whole, and a read is over well within this."""
_LONGEST_PAUSE = 60


def start_erasing(app: App, data: DataDir, table: str | None) -> None:
    eraser = _eraser(app.service.clock, data, table)
    threading.Thread(target=_keep_erasing, args=(eraser, app.logger), daemon=True).start()


def _keep_erasing(eraser: Eraser, logger: Logger) -> NoReturn:
    pause = CHECK_SECONDS
    while True:
        try:
            while eraser.erase_some():
                pause = CHECK_SECONDS
            pause = CHECK_SECONDS
        except Exception as error:
            expected = isinstance(error, Unavailable)
            logger.error("erasing failed", extra={"cause": repr(error)}, exc_info=not expected)
            pause = min(2 * pause, _LONGEST_PAUSE)
        time.sleep(pause)


def _eraser(clock: Clock, data: DataDir, table: str | None) -> Eraser:
    if table:
        from rollbook.erasing.dynamodb import dynamo_eraser
        from rollbook.store.aws import aws_client

        return dynamo_eraser(aws_client("dynamodb"), table, clock)
    store = SqliteStore(data.database, forgiving=True)
    return Eraser(store, SqliteRemover(data.database), clock, SQLITE_CONTENTS_SECONDS)
