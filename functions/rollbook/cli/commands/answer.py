import click

from rollbook.cli.calls import only_call, request_called
from rollbook.cli.entries import show_new
from rollbook.cli.faces import faces_for, faces_option
from rollbook.cli.session import Session, connected, idempotency_option, settled_by_key


@click.command()
@click.argument("seq", type=int, required=False)
@click.option(
    "-t", "--trait", metavar="NAME", help="Your character's trait, if the call names none."
)
@faces_option
@idempotency_option
@connected()
def answer(
    session: Session,
    seq: int | None,
    trait: str | None,
    faces: tuple[str, ...],
    idempotency_key: str | None,
) -> None:
    """Make the roll that the GM has called for.

    SEQ is the call's number. Leave it out if only one call waits for you.

    \b
      rollbook answer
      rollbook answer 31 --trait Prowess
    """
    rollbook = session.rollbook
    seq = only_call(rollbook) if seq is None else seq
    typed = (
        faces_for(session.lookups, request_called(rollbook.entry(seq)), faces) if faces else None
    )
    # With the number, since by then the only open call may be another.
    with settled_by_key(f"To see the roll, answer {seq} again"):
        entry = rollbook.answer(seq, trait=trait, faces=typed, idempotency_key=idempotency_key)
    show_new(session, [entry], steps=True)
