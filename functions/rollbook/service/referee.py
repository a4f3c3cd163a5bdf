"""What a GM does to the log itself: voiding, unsealing and rotating seeds."""

from rollbook.ledger.access import is_open
from rollbook.ledger.kinds.corrections import ENTRY_UNSEALED, ROLL_VOIDED, Unsealing, Voiding
from rollbook.ledger.kinds.seeds import SEED_REVEALED
from rollbook.service.append import Answered, Appended, append
from rollbook.service.context import Context
from rollbook.service.view import Entries, EntryView
from rollbook.service.writer import Writer


def void(context: Context, seq: int, voiding: Voiding) -> Answered[EntryView]:
    def write(writer: Writer) -> None:
        writer.add(ROLL_VOIDED.draft(writer.state, seq, voiding))

    return append(context, ROLL_VOIDED, [seq, voiding.normalised()], write, Appended.entry)


def unseal(context: Context, seq: int, unsealing: Unsealing) -> Answered[EntryView]:
    def write(writer: Writer) -> None:
        state = writer.state
        writer.add(ENTRY_UNSEALED.draft(state, seq, unsealing))
        # A void is as hidden as its roll. Left sealed, it would let the roll pass for standing.
        voided_by = state.record(seq).links.get("voided_by")
        # One beyond the head came after the head was read, so this attempt will not commit.
        if (
            voided_by
            and voided_by < state.campaign.head["seq"]
            and not is_open(state.record(voided_by))
        ):
            writer.add(ENTRY_UNSEALED.draft(state, voided_by, unsealing))

    return append(context, ENTRY_UNSEALED, [seq, unsealing.normalised()], write, Appended.entry)


def rotate_seeds(context: Context) -> Answered[Entries]:
    def write(writer: Writer) -> None:
        public, hidden = writer.seed("public"), writer.seed("hidden")
        writer.add(SEED_REVEALED.draft(public, writer.replace_seeds()))
        writer.add(SEED_REVEALED.draft_hidden(hidden))

    return append(context, SEED_REVEALED, None, write, Appended.entries)
