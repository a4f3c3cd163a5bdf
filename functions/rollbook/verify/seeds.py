"""That each rotation reveals the seeds that were committed to, and commits to new ones."""

from rollbook.inputs.model import Json
from rollbook.ledger.kinds.campaign import CAMPAIGN_OPENED
from rollbook.ledger.kinds.seeds import SEED_REVEALED
from rollbook.ledger.state import SEED_NAMES, State
from rollbook.proof.stream import SEED_BYTES, commitment_to
from rollbook.verify.report import Failure


class SeedChecker:
    def __init__(self, state: State) -> None:
        self._state = state
        self._committed: set[str] = set()
        self._hidden_due: str | None = None
        """The commitment whose seed the very next entry must reveal."""

    @property
    def is_in_a_rotation(self) -> bool:
        return self._hidden_due is not None

    def check(self, entry: Json) -> None:
        """Of every entry, since none may come between the two of a rotation."""
        reveals, body = entry["kind"] == SEED_REVEALED.name, entry["body"]
        hidden_due, self._hidden_due = self._hidden_due, None
        if (reveals and entry["sealed"]) != (hidden_due is not None):
            raise Failure("a rotation reveals the public seed and then, sealed, the hidden one")
        if hidden_due is not None:
            if body is not None:
                _check_seed(body, hidden_due)
        elif reveals:
            _check_seed(body, self._state.campaign.commitments["public"])
            self._hidden_due = self._state.campaign.commitments["hidden"]
            self._check_are_new(body["commitments"])
        elif entry["kind"] == CAMPAIGN_OPENED.name:
            self._check_are_new(body["commitments"])

    def _check_are_new(self, commitments: Json) -> None:
        for name in SEED_NAMES:
            if commitments[name] in self._committed:
                raise Failure(f"its {name} commitment is to a seed that has been used before")
            self._committed.add(commitments[name])


def _check_seed(body: Json, commitment: str) -> None:
    seed = bytes.fromhex(body["seed"])
    # HMAC pads its key with zeros, so a longer seed could be an old one with a new commitment.
    if len(seed) != SEED_BYTES:
        raise Failure(f"the seed that it reveals is not {SEED_BYTES} bytes")
    if commitment_to(seed) != commitment:
        raise Failure("it reveals a seed other than the one that was committed to")
