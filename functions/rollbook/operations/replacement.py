"""Replacing the two secrets, while the service runs."""

import secrets
from collections.abc import Iterator

from rollbook.operations.deployment import Deployment, admin_context, campaigns_in
from rollbook.operations.stored_secrets import CannotOperate, StoredSecret
from rollbook.proof.keyring import Keyring
from rollbook.service.seeds import rotate_seeds


def replace_admin_token(stored: StoredSecret) -> str:
    token = _new_secret()

    def revision(current: str) -> str:
        if not current:
            raise CannotOperate(
                f"There is no {stored.name}, so the service takes its admin token from "
                "ROLLBOOK_ADMIN_TOKEN. Start it again with a new value in that."
            )
        return token

    stored.revise(revision)
    return token


def replace_master_secret(stored: StoredSecret) -> str:
    """Returns the new signing key's id.

    The old secrets stay, retired: entries were signed by them, and seeds in use come from them.
    """
    secret = _new_secret()

    def revision(current: str) -> str:
        return _lines(secret, usable(current, stored.name))

    stored.revise(revision)
    return Keyring(secret).signing_key.public.kid


def adopt_master_secrets(stored: StoredSecret, others: str) -> None:
    """Add those that it lacks, after its own: as retired ones, unless it had none."""
    stored.revise(lambda current: usable(_lines(current, others), stored.name))


def rotate_all_seeds(deployment: Deployment) -> Iterator[str]:
    """Yields each campaign, once its seeds come from the master secret now in use."""
    master_secret = deployment.master_secret.read()
    for campaign in campaigns_in(deployment.store):
        rotate_seeds(admin_context(deployment.store, master_secret, campaign))
        yield campaign


def usable(master_secret: str, where: str) -> str:
    try:
        Keyring(master_secret)
    except ValueError as error:
        raise CannotOperate(f"{where} holds no usable master secret: {error}.") from None
    return master_secret


def _new_secret() -> str:
    return secrets.token_hex(32)  # Hex, so that no command line takes it for an option.


def _lines(*texts: str) -> str:
    lines = (line.decode() for text in texts for line in text.encode().split())  # As Keyring does.
    return "\n".join(dict.fromkeys(lines))
