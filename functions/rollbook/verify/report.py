"""What an audit found."""

from bisect import insort
from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from rollbook.fairness.tally import Tally
from rollbook.inputs.model import Json
from rollbook.ledger.kind import FalseEntry
from rollbook.ledger.kinds.rolls import ROLL
from rollbook.refusals import Refusal

_EXAMPLES = 5
MOST_DIFFERENCES = 20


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
    HALF_ROTATION = "half_rotation"


class Verdict(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    INCOMPLETE = "incomplete"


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


class Difference(NamedTuple):
    """An explanation that is not the one which the signed body gives."""

    seq: int
    fields: list[str]
    shown: Json
    made: Json | None
    """`None` if the body is sealed, or cannot be explained."""


@dataclass
class Differences:
    count: int = 0
    by_field: Counter[str] = field(default_factory=Counter)
    examples: list[Difference] = field(default_factory=list)
    """Those whose summary differs come first, so that reworded steps cannot crowd them out."""

    def add(self, difference: Difference) -> None:
        self.count += 1
        self.by_field.update(difference.fields)
        insort(self.examples, difference, key=lambda each: "summary" not in each.fields)
        del self.examples[MOST_DIFFERENCES:]


@dataclass
class Report:
    campaign: str
    failure: Failure | None = None
    entries: int = 0
    """How many held, before any failure."""
    signers: set[str] = field(default_factory=set)
    receipts: int = 0
    latest_receipt: int = 0
    """The `seq` up to which the log is known not to have been cut."""
    rolls: Counter[str] = field(default_factory=Counter)
    """The log's `total`, how many were `resolved` again or `redrawn`, and how many had `physical`
    dice or a `service_nonce`."""
    gaps: dict[Gap, Occurrences] = field(default_factory=dict)
    awaits_a_rotation: bool = False
    """Whether any roll, sealed or not, has dice from the seeds that are still in use."""
    tally: Tally = field(default_factory=Tally)
    explanations: Differences = field(default_factory=Differences)

    @property
    def verdict(self) -> Verdict:
        """A log in which no die was drawn again proves nothing about dice, however sound it is."""
        if self.failure:
            return Verdict.FAILED
        return Verdict.INCOMPLETE if self.gaps or not self.rolls["redrawn"] else Verdict.PASSED

    def count(self, entry: Json) -> None:
        """One that has held."""
        self.entries += 1
        self.signers.add(entry["kid"])
        self.rolls["total"] += entry["kind"] == ROLL.name

    def could_not_check(self, gap: Gap, seq: int) -> None:
        if gap not in self.gaps:
            self.gaps[gap] = Occurrences()
        self.gaps[gap].add(seq)
