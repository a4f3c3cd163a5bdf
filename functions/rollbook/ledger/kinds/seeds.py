"""Revealing the seeds in use, and committing to the next."""

from typing import NotRequired

from rollbook.ledger.access import GM, Secrecy
from rollbook.ledger.kind import Draft, EntryExplanation, EntryKind, one_line
from rollbook.ledger.state import Commitments, Key, State
from rollbook.proof.chain import Header


class SeedRevealedBody(Secrecy):
    """The public seed with the next commitments or, sealed, the hidden seed alone."""

    seed: str
    """32 bytes, in hex."""
    commitments: NotRequired[Commitments]


class SeedRevealed(EntryKind[SeedRevealedBody]):
    name = "seed_revealed"
    body_type = SeedRevealedBody
    writers = GM
    may_be_sealed = True

    def draft(self, public_seed: bytes, following: Commitments) -> Draft[SeedRevealedBody]:
        commitments = Commitments(public=following["public"], hidden=following["hidden"])
        return Draft(self, SeedRevealedBody(seed=public_seed.hex(), commitments=commitments))

    def draft_hidden(self, seed: bytes) -> Draft[SeedRevealedBody]:
        """Follows the public one at once. It is sealed, so that it gives no hidden roll away."""
        return Draft(self, SeedRevealedBody(visibility="blind", seed=seed.hex()))

    def apply(self, state: State, header: Header, body: SeedRevealedBody) -> None:
        if not header["sealed"]:
            commitments = state.campaign.commitments | body["commitments"]
            state.campaign = state.campaign._replace(commitments=commitments)

    def redraft(
        self, state: State, header: Header, body: SeedRevealedBody, key: Key
    ) -> Draft[SeedRevealedBody]:
        """That the seed is the one committed to is part of the dice's proof: see `verify.seeds`."""
        seed = bytes.fromhex(body["seed"])
        return (
            self.draft_hidden(seed) if header["sealed"] else self.draft(seed, body["commitments"])
        )

    def explain(self, author: str, body: SeedRevealedBody) -> EntryExplanation:
        return one_line(
            f"{author} reveals the {'hidden' if 'visibility' in body else 'public'} seed"
        )


SEED_REVEALED = SeedRevealed()
