"""Erasing deleted campaigns under `rollbook serve`, in a thread that may die at any moment."""

import threading
import time
from typing import NoReturn

from aws_lambda_powertools import Logger

from rollbook.api.app import App
from rollbook.erasing.eraser import Eraser, Remover
from rollbook.server.data_dir import DataDir
from rollbook.service.context import Clock
from rollbook.store.base import Unavailable

CHECK_SECONDS = 1
_LONGEST_PAUSE = 60


def start_erasing(app: App, data: DataDir, table: str | None) -> None:
    # The plain clock: it dates nothing, so it goes on while the server's is in doubt.
    eraser = Eraser(app.service.store, _remover(data, table), Clock())
    threading.Thread(target=_keep_erasing, args=(eraser, app.logger), daemon=True).start()


def _keep_erasing(eraser: Eraser, logger: Logger) -> NoReturn:
    pause = CHECK_SECONDS
    while True:
        try:
            while eraser.erase_some():
                pass
            pause = CHECK_SECONDS
        except Exception as error:
            expected = isinstance(error, Unavailable)
            logger.error("erasing failed", extra={"cause": repr(error)}, exc_info=not expected)
            pause = min(2 * pause, _LONGEST_PAUSE)
        time.sleep(pause)


def _remover(data: DataDir, table: str | None) -> Remover:
    if table:
        from rollbook.erasing.dynamodb import DynamoRemover
        from rollbook.store.aws import aws_client

        return DynamoRemover(aws_client("dynamodb"), table)
    from rollbook.erasing.sqlite import SqliteRemover

    return SqliteRemover(data.database)
