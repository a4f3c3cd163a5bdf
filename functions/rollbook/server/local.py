"""Putting the service together from a data folder."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from aws_lambda_powertools import Logger

from rollbook.api.app import App
from rollbook.api.cors import read_origins
from rollbook.server.clock import GuardedClock
from rollbook.server.data_dir import DataDir, read_secret_file
from rollbook.service.context import Clock, Service
from rollbook.service.published_keys import PublishedKeys
from rollbook.service.vault import Vault
from rollbook.store.base import Store
from rollbook.store.sqlite import SqliteStore


class CannotServe(Exception):
    pass


@dataclass(frozen=True)
class LocalApp:
    """What `rollbook serve` was told. Each of its processes calls this to make its app."""

    data: Path
    table: str | None
    origins: str
    public_url: str
    feed_url: str
    frame_origins: tuple[str, ...]

    def __call__(self) -> App:
        service = replace(
            local_service(DataDir(self.data), self.table),
            public_url=self.public_url,
            feed_url=self.feed_url,
            frame_origins=self.frame_origins,
        )
        logger = Logger(service="rollbook", stream=sys.stderr)
        return App(service, allowed_origins=read_origins(self.origins), logger=logger)


def local_service(data: DataDir, table: str | None = None) -> Service:
    """On SQLite, or on a DynamoDB `table`. The first start makes the secrets."""
    data.create()
    if not table and data.database.exists() and not _has_master_secret(data):
        raise CannotServe(
            f"{data.master_secret} is missing, and the database beside it cannot roll without it. "
            "Restore it from a backup."
        )
    on_aws = _dynamo_store(table) if table else None
    vault = _vault(data, on_aws)
    try:
        vault.keyring()
    except ValueError as error:
        raise CannotServe(f"The master secret is unusable: {error}.") from error
    return Service(on_aws or SqliteStore(data.database), vault, GuardedClock(data, Clock()))


def _vault(data: DataDir, table: Store | None) -> Vault:
    master_secret = _secret(data, data.master_secret, "ROLLBOOK_MASTER_SECRET_ID")
    given = os.environ.get("ROLLBOOK_ADMIN_TOKEN", "").strip()
    admin_token = (
        (lambda: given) if given else _secret(data, data.admin_token, "ROLLBOOK_ADMIN_TOKEN_ID")
    )
    if not (table and os.environ.get("ROLLBOOK_MASTER_SECRET_ID")):
        return Vault(master_secret, admin_token)
    # It is one of a stack's writers, and has to do as they do.
    from rollbook.store.aws import SECRETS_LAG_SECONDS

    published = PublishedKeys(table)
    return Vault(master_secret, admin_token, published=published, lag_seconds=SECRETS_LAG_SECONDS)


def _has_master_secret(data: DataDir) -> bool:
    return data.master_secret.exists() or "ROLLBOOK_MASTER_SECRET_ID" in os.environ


def _secret(data: DataDir, file: Path, variable: str) -> Callable[[], str]:
    """From Secrets Manager if `variable` names a secret there, as on Lambda; else from `file`."""
    if secret_id := os.environ.get(variable):
        from rollbook.store.aws import read_secret

        return partial(read_secret, secret_id)
    if not file.exists():
        data.make_secret(file)
    return partial(read_secret_file, file)


def _dynamo_store(table: str) -> Store:
    from rollbook.store.aws import aws_client, aws_failures
    from rollbook.store.dynamodb import DynamoStore

    with aws_failures():
        return DynamoStore(aws_client("dynamodb"), table)
