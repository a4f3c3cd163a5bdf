import click
from rich.console import Console

from rollbook.cli.campaign import (
    read_house_rules,
    settings_options,
    show_token,
    show_what_players_may,
)
from rollbook.cli.entries import local_time
from rollbook.cli.session import Session, connected
from rollbook.cli.terminal import say
from rollbook.client import Campaign, Opened


@click.group()
def campaigns() -> None:
    """Open and list campaigns, with the admin token."""


@campaigns.command("open")
@click.argument("name")
@click.option("--id", "campaign_id", metavar="ID", help="Letters, digits, - and _; else random.")
@settings_options
@connected(admin=True)
def open_campaign(
    session: Session,
    name: str,
    campaign_id: str | None,
    house_rules: tuple[str, ...],
    players_enter_faces: bool | None,
    players_roll: str | None,
) -> None:
    """Open a campaign, and print its GM's join link."""
    opened = session.rollbook.open_campaign(
        name,
        id=campaign_id,
        house_rules=read_house_rules(house_rules),
        players_enter_faces=players_enter_faces,
        players_roll=players_roll,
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
