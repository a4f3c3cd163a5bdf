"""Finding the seeds that a log committed to. It cannot go on until they have been revealed."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import cast

from rollbook.inputs.model import Json
from rollbook.ledger.kinds.campaign import CAMPAIGN_OPENED
from rollbook.ledger.kinds.seeds import SEED_REVEALED
from rollbook.ledger.state import SEED_NAMES, Campaign, Commitments
from rollbook.operations.deployment import documents_in
from rollbook.operations.documents import data_at
from rollbook.proof.keyring import Keyring, SeedRecipe
from rollbook.proof.stream import commitment_to
from rollbook.service import layout
from rollbook.service.published_keys import kids_in
from rollbook.service.vault import Vault
from rollbook.store.base import Store, to_text

Seeds = dict[str, bytes]
"""By name."""

NO_RECIPE = SeedRecipe(kid="", salt="")
_32_BYTES = re.compile("[0-9a-f]{64}")


def commitments_in(entry: Json) -> Commitments | None:
    commits = entry["kind"] in (CAMPAIGN_OPENED.name, SEED_REVEALED.name) and not entry["sealed"]
    return cast("Commitments", entry["body"]["commitments"]) if commits else None


def seeds_from_recipes(keyring: Keyring, campaign: Campaign, recipes: Json) -> Seeds | None:
    with suppress(ValueError):  # A salt that is not hex.
        made = (keyring.seed(campaign.id, name, recipes[name]) for name in SEED_NAMES)
        return _committed_to(campaign.commitments, made)
    return None


def search_for_seeds(
    store: Store, campaign: str, commitments: Commitments, keyring: Keyring
) -> Seeds | None:
    """Among the head's salts, and the seeds that later entries revealed.

    A seed proves itself against its commitment, so it may come from text however damaged.
    """

    def candidates() -> Iterator[bytes]:
        for salt in _32_BYTES.findall(to_text(data_at(store, layout.head(campaign)) or {})):
            for kid in kids_in(keyring.jwks):
                recipe = SeedRecipe(kid=kid, salt=salt)
                yield from (keyring.seed(campaign, name, recipe) for name in SEED_NAMES)
        for document in documents_in(store, layout.partition(campaign), "entry#"):
            if "seed" in (text := to_text(document.data)):
                yield from map(bytes.fromhex, _32_BYTES.findall(text))

    return _committed_to(commitments, candidates())


def _committed_to(commitments: Commitments, candidates: Iterable[bytes]) -> Seeds | None:
    names = {commitments[name]: name for name in SEED_NAMES}
    found: Seeds = {}
    for seed in candidates:
        if name := names.get(commitment_to(seed)):
            found[name] = seed
        if len(found) == len(SEED_NAMES):
            return found
    return None


class VaultWithSeeds(Vault):
    """It gives `seeds` for `NO_RECIPE`, so that they are revealed as any others are."""

    def __init__(
        self,
        seeds: Seeds,
        read_master_secret: Callable[[], str],
        read_admin_token: Callable[[], str],
    ) -> None:
        super().__init__(read_master_secret, read_admin_token)
        self._seeds = seeds

    def seed(self, campaign: str, name: str, recipe: SeedRecipe) -> bytes:
        return self._seeds[name] if recipe == NO_RECIPE else super().seed(campaign, name, recipe)
