import shlex
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rollbook.cli.operating import counted, deployment_options, operating, plain_errors

if TYPE_CHECKING:
    from rollbook.inputs.model import Json

_LOST = (
    "Entries made since the backup are gone, and their receipts will no longer verify: tell the\n"
    "players. The seeds have been rotated, since the backup's may have been revealed, and every\n"
    "invite has been withdrawn. Delete again any campaign that was deleted since the backup."
)
_WITHDRAWN = (
    "No key's token works now, since any may have been revoked after the backup. With the admin\n"
    "token, revoke again the keys that had been revoked, and replace the tokens of the rest."
)
_KEPT = "Tokens that were revoked or replaced after the backup work again: see to those now."


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@deployment_options
@click.option(
    "--keep-tokens",
    is_flag=True,
    help="Let the backup's tokens work, even any that were revoked later.",
)
@click.option(
    "--up-to-damage", is_flag=True, help="Restore a damaged campaign as far as its log is sound."
)
@click.option(
    "--export-damaged",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Write the sound part of each damaged campaign's log here, as an export.",
)
@click.option(
    "--trust-signer",
    "trusted",
    metavar="KID",
    multiple=True,
    help="Accept the entries of this lost signing key, unchecked. Repeatable.",
)
def restore(
    folder: Path,
    stack: str | None,
    data: Path,
    table: str | None,
    keep_tokens: bool,
    up_to_damage: bool,
    export_damaged: Path | None,
    trusted: tuple[str, ...],
) -> None:
    """Bring back the campaigns in a backup FOLDER.

    Their seeds are rotated, and their tokens and invites withdrawn. A campaign that is there
    already, or was deleted there, is left alone, so restore into a new data folder or an empty
    table. If a campaign is damaged, it restores the others, says how to rescue it and exits 1.
    """
    from rollbook.cli.damage import CORRUPT
    from rollbook.cli.restore_report import report
    from rollbook.operations import restore as restoring

    with plain_errors():
        restoring.check_is_backup(folder)
    again = ["--stack", stack] if stack else ["--data", str(data)]
    again += ["--table", table] if table else []
    again += ["--keep-tokens"] if keep_tokens else []
    again += [f"--trust-signer={kid}" for kid in trusted]
    results: Counter[restoring.Result] = Counter()
    problems = []
    with operating(stack, data, table, create=True, dates=True) as deployment:
        outcomes = restoring.restore(
            folder,
            deployment,
            keep_tokens=keep_tokens,
            up_to_damage=up_to_damage,
            trusted=trusted,
            export=partial(_export, export_damaged) if export_damaged else None,
        )
        try:
            with closing(outcomes):
                for outcome in outcomes:
                    results[outcome.result] += 1
                    report(outcome, folder, shlex.join(again), exports=export_damaged)
        except restoring.CorruptBackup as corrupt:
            problems.append(f"{corrupt} {CORRUPT}")
    restored = results[restoring.Result.RESTORED]
    click.echo(f"\nRestored {counted(restored)} to {deployment.name}.")
    if restored:
        click.echo(f"{_LOST}\n{_KEPT if keep_tokens else _WITHDRAWN}")
    if faults := results[restoring.Result.NOT_RESTORED]:
        advice = "Try another backup before you rescue a part."
        problems.insert(0, f"{counted(faults)} could not be restored. {advice}")
    if problems:
        raise click.ClickException(" ".join(problems))


def _export(folder: Path, campaign: str, lines: Iterator["Json"]) -> None:
    from rollbook.cli.output_file import output_file
    from rollbook.cli.terminal import json_line

    folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # It has every hidden roll.
    with output_file(folder / f"{campaign}.jsonl") as output:
        output.writelines(map(json_line, lines))
