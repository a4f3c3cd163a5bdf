"""The two places where a secret is kept, and changing it there without losing another's change."""

import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from rollbook.operations.scratch import move_into_place
from rollbook.operations.signals import finishing_first
from rollbook.server.data_dir import read_secret_file
from rollbook.store.aws import CURRENT, SECRETS_LAG_SECONDS, aws_failures

if TYPE_CHECKING:
    from mypy_boto3_secretsmanager import SecretsManagerClient
    from mypy_boto3_secretsmanager.type_defs import GetSecretValueResponseTypeDef

Revision = Callable[[str], str]
"""From a secret's text, which is empty if there is none yet, its new text."""


class CannotOperate(Exception):
    """Its text is for the operator."""


class StoredSecret(Protocol):
    name: str

    def read(self) -> str: ...

    def wait_for_changes(self) -> None:
        """Until `read` can be taken to show every change that was made before now."""

    def revise(self, revision: Revision) -> str:
        """Returns the new text, which `read` may not give yet.

        Readers see the old text or the new. Of two revisions at once, one fails.
        """


class FileSecret:
    def __init__(self, file: Path) -> None:
        self.name = str(file)
        self._file = file

    def read(self) -> str:
        try:
            return read_secret_file(self._file)
        except UnicodeDecodeError:
            raise CannotOperate(f"{self.name} is damaged: it is not UTF-8 text.") from None

    def wait_for_changes(self) -> None:
        """A file shows them at once."""

    @finishing_first()
    def revise(self, revision: Revision) -> str:
        draft = self._file.with_suffix(".next")  # Whoever makes it holds the lock.
        try:
            descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        except FileExistsError:
            raise CannotOperate(
                f"Another command is changing {self.name}. If none is running, delete {draft}."
            ) from None
        try:
            with os.fdopen(descriptor, "w", encoding="utf-8") as file:
                text = revision(self.read() if self._file.exists() else "")
                print(text, file=file, flush=True)
                os.fsync(descriptor)
        except BaseException:
            draft.unlink()
            raise
        move_into_place(draft, self._file)  # Seeds may come from it at once.
        return text


class AwsSecret:
    """Secrets Manager is eventually consistent, even for whoever made the change."""

    def __init__(self, client: "SecretsManagerClient", secret_id: str) -> None:
        self.name = secret_id
        self._client = client

    def read(self) -> str:
        with aws_failures():
            return self._current()["SecretString"]

    def wait_for_changes(self) -> None:
        time.sleep(SECRETS_LAG_SECONDS)

    def revise(self, revision: Revision) -> str:
        with aws_failures():
            current = self._current()
            text = revision(current["SecretString"])
            draft = self._client.put_secret_value(
                SecretId=self.name, SecretString=text, VersionStages=["DRAFT"]
            )
            try:
                self._move_label(current["VersionId"], draft["VersionId"])
            except CannotOperate:
                self.wait_for_changes()  # The draft may be too new to be found.
                self._move_label(current["VersionId"], draft["VersionId"])
        return text

    def _current(self) -> "GetSecretValueResponseTypeDef":
        return self._client.get_secret_value(SecretId=self.name, VersionStage=CURRENT)

    def _move_label(self, old: str, new: str) -> None:
        """Secrets Manager refuses unless `old` has it, so a revision of an old text never lands."""
        errors = self._client.exceptions
        try:
            self._client.update_secret_version_stage(
                SecretId=self.name,
                VersionStage=CURRENT,
                RemoveFromVersionId=old,
                MoveToVersionId=new,
            )
        except (errors.InvalidParameterException, errors.ResourceNotFoundException) as error:
            raise CannotOperate(
                f"{self.name} has just been changed by another command. Try again in a minute."
            ) from error
