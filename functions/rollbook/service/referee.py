"""What a GM does to the log itself: voiding and unsealing."""

from rollbook.ledger.access import is_open
from rollbook.ledger.citations import VOIDED_BY
from rollbook.ledger.kinds.corrections import ENTRY_UNSEALED, ROLL_VOIDED, Unsealing, Voiding
from rollbook.ledger.kinds.rolls import ROLL
from rollbook.ledger.recorded import RecordedRoll
from rollbook.refusals import NeedsLaterVersion
from rollbook.rules.registry import GAMES
from rollbook.service.append import Answered, Appended, append
from rollbook.service.context import Context
from rollbook.service.view import EntryView
from rollbook.service.writer import Writer


def void(context: Context, seq: int, voiding: Voiding) -> Answered[EntryView]:
    def write(writer: Writer) -> None:
        draft = ROLL_VOIDED.draft(writer.state, seq, voiding)
        _check_knows_what_is_freed(RecordedRoll.of(writer.state.record(seq)))
        writer.add(draft)

    return append(context, ROLL_VOIDED, [seq, voiding.normalised()], write, Appended.entry)


def _check_knows_what_is_freed(roll: RecordedRoll) -> None:
    """Left linked, an entry that the void frees would make the later version's `verify` fail."""
    links = GAMES[roll.system].links if roll.system in GAMES else ()
    if any(link.can_be_freed for link in links) and not ROLL.understands(roll.body):
        raise NeedsLaterVersion("Only a later version of Rollbook can tell what that void frees.")


def unseal(context: Context, seq: int, unsealing: Unsealing) -> Answered[EntryView]:
    def write(writer: Writer) -> None:
        state = writer.state
        writer.add(ENTRY_UNSEALED.draft(state, seq, unsealing))
        # A void is as hidden as its roll. Left sealed, it would let the roll pass for standing.
        voided_by = state.record(seq).links.get(VOIDED_BY.name)
        # One beyond the head came after the head was read, so this attempt will not commit.
        if (
            voided_by
            and voided_by < state.campaign.head["seq"]
            and not is_open(state.record(voided_by))
        ):
            writer.add(ENTRY_UNSEALED.draft(state, voided_by, unsealing))

    return append(context, ENTRY_UNSEALED, [seq, unsealing.normalised()], write, Appended.entry)
