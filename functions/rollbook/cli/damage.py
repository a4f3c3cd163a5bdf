"""Telling the operator what is damaged in a backup, and what to do about it."""

import shlex
from collections.abc import Iterator
from pathlib import Path

import click

from rollbook.cli.terminal import plain
from rollbook.operations.checking import Condition

CORRUPT = (
    "All that could be read of it was used, but a campaign that lay wholly in the corrupt part "
    "cannot even be named. See that none is missing."
)
_EXAMPLES = 3


def tell(line: str, *, err: bool = False) -> None:
    """Damage can put anything in an id or a reason."""
    click.echo(plain(line), err=err)


def how_to_rescue(condition: Condition, folder: Path, where: str) -> Iterator[str]:
    """`where` is the options that name the deployment to restore into."""
    command, rescue = f"rollbook restore {shlex.quote(str(folder))} {where}", condition.rescue
    if kid := condition.doubted_signer:
        yield "  Put that key's line back in the master secret. If it is lost, and you know that"
        yield "  the key was yours, this restores the campaign without checking those signatures:"
        yield f"    {command} --trust-signer={shlex.quote(kid)}"
    if rescue and rescue.obstacle:
        yield f"  Entries 1 to {rescue.last_seq} are sound, but play cannot go on from there, as"
        yield f"  {rescue.obstacle}. This writes them as an export:"
        yield f"    {command} --export-damaged rescued"
    elif rescue:
        yield f"  Entries 1 to {rescue.last_seq} are sound. This restores them, and play can go on:"
        yield f"    {command} --up-to-damage"
    elif not kid:
        yield "  Nothing of it can be rescued from this backup. Try another."


def flaws_of(condition: Condition) -> str:
    more = len(condition.flawed) - _EXAMPLES
    return ", ".join(condition.flawed[:_EXAMPLES]) + (f" and {more:,} more" if more > 0 else "")


def warn_of_lost_signers(condition: Condition) -> None:
    for kid, seq in condition.lost_signers.items():
        if kid != condition.doubted_signer:
            tell(
                f"{condition.campaign}: the signatures of the key {kid}, from entry {seq}, were "
                "NOT checked, as it is not in the master secret.",
                err=True,
            )
