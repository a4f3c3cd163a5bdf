"""What an audit found."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum

from rollbook.fairness.tally import Tally
from rollbook.ledger.kind import FalseEntry
from rollbook.refusals import Refusal

_EXAMPLES = 5


class Unreadable(Exception):
    """A file is not what it should be, so nothing can be said of the log."""


class Failure(FalseEntry):
    """A check failed. `seq` is that of the first bad entry."""

    def __init__(self, reason: str, seq: int = 0) -> None:
        super().__init__(reason)
        self.reason = reason
        self.seq = seq


# An export is a stranger's JSON. Most of these, from reading it, mean that it has the wrong shape.
FAULTS = (
    FalseEntry,
    Refusal,
    ArithmeticError,
    AttributeError,
    LookupError,
    RecursionError,
    TypeError,
    ValueError,
)


def reason_for(fault: Exception) -> str:
    if isinstance(fault, FalseEntry):
        return str(fault)
    return f"it is malformed ({type(fault).__name__}: {fault})"


class Gap(StrEnum):
    """Something that could not be checked. It is no sign of cheating."""

    SIGNER = "signer"
    SEALED_BODY = "sealed_body"
    UNREVEALED_SEED = "unrevealed_seed"
    RESTS_ON_SEALED = "rests_on_sealed"
    LINK = "link"
    UNKNOWN = "unknown"


@dataclass
class Occurrences:
    count: int = 0
    first_seqs: list[int] = field(default_factory=list)
    _latest: int = 0

    def add(self, seq: int) -> None:
        if seq != self._latest:
            self.count, self._latest = self.count + 1, seq
            if len(self.first_seqs) < _EXAMPLES:
                self.first_seqs.append(seq)


@dataclass
class Report:
    campaign: str
    failure: Failure | None = None
    entries: int = 0
    """How many passed."""
    signers: set[str] = field(default_factory=set)
    receipts: int = 0
    rolls: Counter[str] = field(default_factory=Counter)
    """How many were `resolved` again or `redrawn`, and had `physical` dice or a `service_nonce`."""
    gaps: dict[Gap, Occurrences] = field(default_factory=dict)
    tally: Tally = field(default_factory=Tally)

    def could_not_check(self, gap: Gap, seq: int) -> None:
        if gap not in self.gaps:
            self.gaps[gap] = Occurrences()
        self.gaps[gap].add(seq)
