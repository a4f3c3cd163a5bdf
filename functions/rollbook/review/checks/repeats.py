"""The same roll made again, when it was not simply that player's turn again."""

from collections import OrderedDict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil

from rollbook.review.attempts import SAME_WITHIN, Attempt, Subject, attempt_in, is_exactly, is_same
from rollbook.review.check import MINUTE, Check, SheetChange
from rollbook.review.findings import Found, Kind
from rollbook.review.shapes import CallBody, Header, Roll
from rollbook.review.table import Table
from rollbook.rules.wording import count_of

MAX_COMPARED = 25
"""How many earlier rolls one is compared with, so that the work grows as the log does."""


@dataclass(slots=True)
class _Repeat:
    earlier: Attempt
    later: Attempt
    in_rounds: bool = False
    """Whether another player was repeating a roll too, turn and turn about."""

    @property
    def was_tried_in_secret(self) -> bool:
        return self.earlier.hidden and not self.later.hidden


class Repeats(Check):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._recent: OrderedDict[Subject, deque[Attempt]] = OrderedDict()
        self._gm_acted = 0
        self._last_roller = ""
        self._last_roll = 0
        self._last_roll_by_another = 0
        """Than `_last_roller`."""
        self._after_turns: deque[_Repeat] = deque(maxlen=MAX_COMPARED)
        self._repeats: list[_Repeat] = []

    def sheet(self, change: SheetChange) -> None:
        if change.by_gm:
            self._gm_acted = change.header.seq

    def call(self, header: Header, call: CallBody, *, wanted: bool) -> None:
        self._gm_acted = header.seq

    def unread_roll(self, header: Header) -> None:
        self._take_turn(header, by_gm=self.table.is_gm(header.author))

    def roll(self, roll: Roll) -> None:
        self._take_turn(roll.header, by_gm=roll.by_gm)
        if roll.by_gm or not (attempt := attempt_in(roll)):
            return
        recent = self._recent_of(attempt)
        earlier = next((each for each in reversed(recent) if is_same(attempt, each)), None)
        if earlier and roll.chosen_by_player:
            self._judge(_Repeat(earlier, attempt))
        recent.append(attempt)

    def _take_turn(self, header: Header, *, by_gm: bool) -> None:
        if by_gm:
            self._gm_acted = header.seq
        elif header.author != self._last_roller:
            self._last_roller, self._last_roll_by_another = header.author, self._last_roll
        if not by_gm:
            self._last_roll = header.seq

    def _recent_of(self, attempt: Attempt) -> deque[Attempt]:
        recent = self._recent.pop(attempt.subject, None) or deque(maxlen=MAX_COMPARED)
        while (
            self._recent and attempt.time - next(iter(self._recent.values()))[-1].time > SAME_WITHIN
        ):
            self._recent.popitem(last=False)
        self._recent[attempt.subject] = recent
        return recent

    def _judge(self, repeat: _Repeat) -> None:
        earlier, later = repeat.earlier, repeat.later
        gm_acted = self._gm_acted > earlier.seq
        if not gm_acted and self._last_roll_by_another < earlier.seq:
            self._repeats.append(repeat)
            return
        for other in self._after_turns:
            if other.later.seq > earlier.seq and other.later.subject.player != later.subject.player:
                other.in_rounds = repeat.in_rounds = True
        self._after_turns.append(repeat)
        if not gm_acted and (earlier.failed or repeat.was_tried_in_secret):
            self._repeats.append(repeat)

    def found(self, now: float) -> Iterator[Found]:
        runs: list[list[Attempt]] = []
        run_of: dict[int, list[Attempt]] = {}
        for repeat in (
            each for each in self._repeats if each.was_tried_in_secret or not each.in_rounds
        ):
            if not (run := run_of.get(repeat.earlier.seq)):
                runs.append(run := [repeat.earlier])
            run.append(repeat.later)
            run_of[repeat.earlier.seq] = run_of[repeat.later.seq] = run
        for run in runs:
            if any(each.wanted for each in run):
                seqs = [each.seq for each in run]
                yield Found(run[0].subject.player, Kind.REPEATED_ROLL, seqs, _text(run))


def _text(run: list[Attempt]) -> str:
    first, last = run[0], run[-1]
    minutes = ceil((last.time - first.time) / MINUTE) or 1
    when = "in one batch" if first.batch == last.batch else f"within {count_of(minutes, 'minute')}"
    hidden = sum(each.hidden for each in run)
    notes = [f"{'all' if hidden == len(run) else hidden} of them hidden"] if hidden else []
    if not all(is_exactly(each, first) for each in run):
        labels = any(each.label != first.label for each in run)
        numbers = any(each.numbers != first.numbers for each in run)
        what = "label and numbers" if labels and numbers else "label" if labels else "numbers"
        notes.append(f"with the {what} changed")
    return ", ".join([f"Rolled {first.in_words} {len(run):,} times {when}", *notes]) + "."
