import click
from rich.console import Console

from rollbook.cli.campaign import ROLE
from rollbook.cli.entries import local_time
from rollbook.cli.failures import Failure
from rollbook.cli.names import live_key_id
from rollbook.cli.session import Session, connected, idempotency_option, settled_by_key
from rollbook.cli.terminal import plain, say
from rollbook.client import Invite, NewInvite


@click.group()
def invites() -> None:
    """Invite people to take their own keys."""


@invites.command()
@click.option("--role", type=ROLE, help="The role of whoever joins. By default, player.")
@click.option("--name", help="The new key's name. Without it, each guest gives one.")
@click.option("--uses", type=int, help="How many may join. By default, 1.")
@click.option("--key", help="Give this key a new token, for someone who has lost their device.")
@click.option("--hours", type=int, help="How long it lasts. By default, 72.")
@idempotency_option
@connected()
def make(
    session: Session,
    role: str | None,
    name: str | None,
    uses: int | None,
    key: str | None,
    hours: int | None,
    idempotency_key: str | None,
) -> None:
    """Make an invite, and print its link."""
    rollbook = session.rollbook
    if key is not None and (role, name, uses) != (None, None, None):
        raise Failure(
            "--key is for one new token on that key: leave out --role, --name and --uses."
        )
    key_id = None if key is None else live_key_id(key, rollbook.keys())
    with settled_by_key("To get its link, run this again"):
        if key_id:
            made = rollbook.invite_back(key_id, hours=hours, idempotency_key=idempotency_key)
        else:
            made = rollbook.invite(
                role or "player", name=name, uses=uses, hours=hours, idempotency_key=idempotency_key
            )

    def show_link(console: Console, invite: NewInvite) -> None:
        until = local_time(invite["expires_at"])
        say(console, f"The invite {invite['id']} is for {_whom(invite)}, until {until}:")
        console.print(plain(f"  {session.url}/#invite={invite['code']}"), soft_wrap=True)

    session.show(made, show_link)


@invites.command("list")
@connected()
def list_invites(session: Session) -> None:
    """List the open invites."""

    def row(each: Invite) -> list[str]:
        return [each["id"], local_time(each["expires_at"]), str(each["used"]), _whom(each)]

    session.show_list(session.rollbook.invites(), ["Id", "Expires", "Joined", "For"], row)


@invites.command()
@click.argument("invite_id", metavar="ID")
@connected()
def withdraw(session: Session, invite_id: str) -> None:
    """Withdraw an invite. Those who have joined stay."""

    def show_withdrawn(console: Console, invite: Invite) -> None:
        say(console, f"The invite {invite['id']} is {invite['state']}; {invite['used']} joined.")

    session.show(session.rollbook.withdraw_invite(invite_id.strip().lower()), show_withdrawn)


def _whom(invite: Invite) -> str:
    if invite["key"]:
        return f"a new token on {invite['name']}'s key"
    seats = f"{invite['uses']} {invite['role']}{'' if invite['uses'] == 1 else 's'}"
    return f"{seats}, named {invite['name']}" if invite["name"] else seats
