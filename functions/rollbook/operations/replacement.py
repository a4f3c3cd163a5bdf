"""Replacing the two secrets, while the service runs."""

import secrets
from collections.abc import Iterator

from rollbook.operations.deployment import Deployment, admin_context
from rollbook.operations.documents import listed_in
from rollbook.operations.stored_secrets import CannotOperate, Revision, StoredSecret
from rollbook.proof.keyring import Keyring
from rollbook.refusals import Busy, CampaignDeleted, SecretMissing
from rollbook.service import layout
from rollbook.service.published_keys import PublishedKeys
from rollbook.service.seeds import rotate_seeds
from rollbook.store.base import Store
from rollbook.verify.report import FAULTS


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


def replace_master_secret(deployment: Deployment) -> str:
    """Returns its new text.

    The old secrets stay, retired: entries were signed by them, and seeds in use come from them.
    """
    name = deployment.master_secret.name
    return _revise(deployment, lambda current: _lines(_new_secret(), usable(current, name)))


def held_master_secrets(deployment: Deployment, others: str) -> str:
    """Its own, if it has any yet, and `others`."""
    try:
        return usable(
            _lines(deployment.master_secret.read(), others), deployment.master_secret.name
        )
    except FileNotFoundError:
        return others


def adopt_master_secrets(deployment: Deployment, others: str) -> str:
    """Add those that it lacks after its own, which stay in use. Returns its new text."""
    name = deployment.master_secret.name
    return _revise(deployment, lambda current: usable(_lines(current, others), name))


def _revise(deployment: Deployment, revision: Revision) -> str:
    keys = PublishedKeys(deployment.store)
    keys.read()  # A table that is out of reach is better found while nothing has changed.
    master_secret = deployment.master_secret.revise(revision)
    keys.publish(Keyring(master_secret).jwks)
    return master_secret


def rotate_all_seeds(store: Store, master_secret: str) -> Iterator[str]:
    """Yields each campaign, once its seeds come from the first line of `master_secret`.

    One that is damaged must not leave the rest on seeds that have leaked, so it is named last.
    """
    damaged = []
    for campaign in listed_in(store, layout.DIRECTORY):
        try:
            rotate_seeds(admin_context(store, master_secret, campaign))
        except CampaignDeleted:
            continue  # It is listed until it has been erased.
        except FAULTS as fault:
            if isinstance(fault, Busy) and not isinstance(fault, SecretMissing):  # An outage.
                raise
            damaged.append(campaign)
        else:
            yield campaign
    if damaged:
        raise CannotOperate(
            f"Every campaign's seeds were rotated but those of {', '.join(damaged)}. "
            "`rollbook backup` says what is damaged there."
        )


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
