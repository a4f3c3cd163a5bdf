"""Finding a deployment's store and secrets: from a stack's outputs, or as `rollbook serve` does."""

import os
import secrets
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import boto3
from botocore.config import Config

from rollbook.operations.stored_secrets import AwsSecret, CannotOperate, FileSecret, StoredSecret
from rollbook.server.data_dir import DataDir
from rollbook.service.context import Context, Service
from rollbook.service.vault import Vault
from rollbook.store.aws import aws_failures, named_region
from rollbook.store.base import Document, Store
from rollbook.store.dynamodb import DynamoStore
from rollbook.store.sqlite import SqliteStore

_PATIENT = Config(retries={"mode": "standard", "total_max_attempts": 8})
_OUTPUTS = ("TableName", "MasterSecretId", "AdminTokenId")


@dataclass(frozen=True)
class Deployment:
    name: str
    store: Store
    master_secret: StoredSecret
    admin_token: StoredSecret
    database: Path | None = None
    """The store's file, if it is SQLite."""


@contextmanager
def in_stack(stack: str, table: str | None = None) -> Iterator[Deployment]:
    with aws_failures():
        (found,) = _client("cloudformation").describe_stacks(StackName=stack)["Stacks"]
    outputs = {each["OutputKey"]: each["OutputValue"] for each in found.get("Outputs", [])}
    if missing := [name for name in _OUTPUTS if name not in outputs]:
        raise CannotOperate(f"The stack {stack} is not Rollbook's: it has no {missing[0]} output.")
    own_table, master_secret, admin_token = (outputs[name] for name in _OUTPUTS)
    table, secrets_manager = table or own_table, _client("secretsmanager")
    yield Deployment(
        f"the table {table}",
        DynamoStore(_client("dynamodb"), table, forgiving=True),
        AwsSecret(secrets_manager, master_secret),
        AwsSecret(secrets_manager, admin_token),
    )


@contextmanager
def in_folder(
    path: Path, table: str | None = None, *, create: bool = False
) -> Iterator[Deployment]:
    data, table = DataDir(path), table or os.environ.get("ROLLBOOK_TABLE")
    if create:
        data.create()
    elif not table and not data.database.exists():
        raise CannotOperate(
            f"There is no Rollbook database in {path}. Name its folder with --data "
            "(`make serve` uses .rollbook), or its stack with --stack."
        )
    with ExitStack() as held:
        store: Store
        if table:
            store = DynamoStore(_client("dynamodb"), table, forgiving=True)
        else:
            store = held.enter_context(closing(SqliteStore(data.database, forgiving=True)))
        yield Deployment(
            f"the table {table}" if table else str(path),
            store,
            _stored_secret(data.master_secret, "ROLLBOOK_MASTER_SECRET_ID"),
            _stored_secret(data.admin_token, "ROLLBOOK_ADMIN_TOKEN_ID"),
            None if table else data.database,
        )


def _stored_secret(file: Path, variable: str) -> StoredSecret:
    secret_id = os.environ.get(variable)
    return AwsSecret(_client("secretsmanager"), secret_id) if secret_id else FileSecret(file)


def _client(service: Any) -> Any:
    with aws_failures():
        return boto3.client(service, region_name=named_region(), config=_PATIENT)


def admin_context(
    store: Store, master_secret: str, campaign: str, vault: Callable[..., Vault] = Vault
) -> Context:
    """Whoever holds the store and the master secret needs no token, so one is made up."""
    token = secrets.token_hex()
    return Context(Service(store, vault(lambda: master_secret, lambda: token)), token, campaign)


def documents_in(store: Store, partition: str, prefix: str = "") -> Iterator[Document]:
    # Sort keys are visible ASCII, and DynamoDB takes no empty bound.
    return store.range(partition, prefix or "!", prefix + "\x7f", page_size=500)
