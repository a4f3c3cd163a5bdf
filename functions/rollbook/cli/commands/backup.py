from pathlib import Path

import click

from rollbook.cli.operating import counted, deployment_options, operating

_ELSEWHERE = "--data NEW_FOLDER"


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@deployment_options
def backup(folder: Path, stack: str | None, data: Path, table: str | None) -> None:
    """Copy every campaign to a new FOLDER, and check the copy.

    The service may go on running. The backup holds the master secret and every hidden roll. If a
    campaign is damaged, it saves what it can, names that campaign and exits 1.
    """
    from rollbook.cli.damage import CORRUPT, flaws_of, how_to_rescue, tell, warn_of_lost_signers
    from rollbook.operations.backup import back_up

    with operating(stack, data, table) as deployment:
        saved = back_up(deployment, folder)
    for each in saved.campaigns:
        warn_of_lost_signers(each)
        if each.fault:
            tell(f"{each.campaign}: DAMAGED, as {each.fault}.", err=True)
            for line in how_to_rescue(each, folder, _ELSEWHERE):
                tell(line, err=True)
        elif each.flawed:
            tell(f"{each.campaign}: DAMAGED in {flaws_of(each)}.", err=True)
            tell("  Its log is sound, so a restore brings every entry back.", err=True)
    sound = [each for each in saved.campaigns if not (each.fault or each.flawed)]
    deleted, damaged = sum(each.deleted for each in sound), len(saved.campaigns) - len(sound)
    click.echo(f"Backed up {counted(len(sound) - deleted)} from {deployment.name} to {folder}.")
    if deleted:
        click.echo(f"It also records the deletion of {counted(deleted)}.")
    click.echo("It holds the master secret and every hidden roll: keep it private.")
    problems = [f"The database is corrupt. {CORRUPT}"] if saved.from_corrupt_file else []
    if damaged:
        problems.insert(0, f"Found damage in {counted(damaged)}, and saved what could be read.")
    if problems:
        raise click.ClickException(" ".join([*problems, "Keep your earlier backups."]))
