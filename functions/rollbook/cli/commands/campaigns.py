from pathlib import Path

import click
from rich.console import Console

from rollbook.cli.campaign import (
    MORE_GAMES,
    read_games,
    read_house_rules,
    settings_options,
    show_token,
    show_what_players_may,
)
from rollbook.cli.entries import local_time
from rollbook.cli.failures import Failure
from rollbook.cli.last_export import check_may_replace, export_and_delete
from rollbook.cli.session import Session, connected
from rollbook.cli.terminal import say
from rollbook.client import Campaign, Entry, Opened


@click.group()
def campaigns() -> None:
    """Open, list and delete campaigns, with the admin token."""


@campaigns.command("open", context_settings=MORE_GAMES)
@click.argument("name")
@click.option(
    "--id", "campaign_id", metavar="ID", help="Letters, digits, - and _. By default it is random."
)
@settings_options
@connected(admin=True)
def open_campaign(
    session: Session,
    name: str,
    campaign_id: str | None,
    house_rules: tuple[str, ...],
    players_enter_faces: bool | None,
    players_roll: str | None,
    games: tuple[str, ...],
) -> None:
    """Open a campaign, and print its GM's join link."""
    opened = session.rollbook.open_campaign(
        name,
        id=campaign_id,
        house_rules=read_house_rules(house_rules),
        players_enter_faces=players_enter_faces,
        players_roll=players_roll,
        games=read_games(games),
    )

    def show_opened(console: Console, opened: Opened) -> None:
        campaign = opened["campaign"]
        say(console, "Opened ", (campaign["name"], "bold"), f", with the id {campaign['id']}.")
        show_what_players_may(console, campaign)
        show_token(console, opened["key"], session.url)

    session.show(opened, show_opened)


@campaigns.command("list")
@connected(admin=True)
def list_campaigns(session: Session) -> None:
    """List the campaigns."""

    def row(each: Campaign) -> list[str]:
        return [each["id"], local_time(each["opened_at"]), f"{each['head']['seq']:,}", each["name"]]

    session.show_list(session.rollbook.campaigns(), ["Id", "Opened", "Entries", "Name"], row)


@campaigns.command("delete")
@click.argument("campaign_id", metavar="ID")
@click.option(
    "--export",
    "file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="First reveal its seeds, and write its whole log to this file.",
)
@click.option("--no-export", is_flag=True, help="Keep no copy.")
@click.option("--confirm", metavar="ID", help="Its id again. Without this, you are asked.")
@connected(admin=True)
def delete_campaign(
    session: Session, campaign_id: str, file: Path | None, no_export: bool, confirm: str | None
) -> None:
    """Delete a campaign for good. Its id is never used again."""
    campaign = campaign_id.strip()
    if bool(file) == no_export:
        raise Failure("Give either --export FILE, to keep a copy of its log, or --no-export.")
    if file:
        check_may_replace(file, campaign)
    if confirm is None:
        confirm = click.prompt(
            f"This cannot be undone. To delete {campaign}, type its id", err=True
        )
    if confirm.strip() != campaign:
        raise Failure(f"Nothing was deleted, as {confirm} is not {campaign}.")
    rollbook = session.rollbook.in_campaign(campaign)

    def show_deleted(console: Console, entry: Entry) -> None:
        when = f"{local_time(entry['at'])}, by entry {entry['seq']:,}"
        say(console, (campaign, "bold"), f" was deleted at {when}.")
        say(console, "Backups still hold it until they lapse, and so do players' own exports.")

    ended = (
        export_and_delete(rollbook, campaign, file) if file else rollbook.delete_campaign(campaign)
    )
    session.show(ended, show_deleted)
