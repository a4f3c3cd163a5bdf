from contextlib import suppress
from functools import partial

import click
from rich.console import Console

from rollbook.cli.campaign import ROLE, show_token
from rollbook.cli.entries import local_time
from rollbook.cli.names import ids_meant, live_key_id
from rollbook.cli.session import Session, connected
from rollbook.cli.terminal import say, warn
from rollbook.client import Forbidden, Key


@click.group()
def keys() -> None:
    """Issue, list and revoke keys, and replace their tokens."""


@keys.command()
@click.argument("name")
@click.option("--role", type=ROLE, default="player", show_default=True, help="What the key may do.")
@connected()
def issue(session: Session, name: str, role: str) -> None:
    """Issue a key, and print its token.

    For a person, prefer `rollbook invites make`: only they then see their token.
    """
    # Asked first, so that nothing can fail between making the token and showing it.
    known, namesakes = session.rollbook.keys(), []
    with suppress(Forbidden):  # Issuing has its own refusal, which names the right role.
        namesakes = ids_meant(name, (key for key in known if not key["revoked_at"]))
    key = session.rollbook.issue_key(name, role)
    session.show(key, partial(show_token, url=session.url))
    if namesakes:
        warn(
            f"A live key is named {key['name']} already ({', '.join(namesakes)}), so the log will "
            f"show them alike. If that one's token was lost, revoke {key['id']} and use "
            "`rollbook keys replace-token`."
        )


@keys.command("list")
@connected()
def list_keys(session: Session) -> None:
    """List the keys, revoked ones too."""

    def row(key: Key) -> list[str]:
        issued, revoked = (
            local_time(at) if at else "-" for at in (key["issued_at"], key["revoked_at"])
        )
        return [key["id"], key["role"], issued, revoked, key["name"]]

    oldest_first = sorted(session.rollbook.keys(), key=lambda key: key["issued_at"] or "")
    session.show_list(oldest_first, ["Id", "Role", "Issued", "Revoked", "Name"], row)


@keys.command()
@click.argument("key")
@connected()
def revoke(session: Session, key: str) -> None:
    """Revoke a key, given its id or its holder's name."""

    def show_revoked(console: Console, revoked: Key) -> None:
        say(console, (revoked["name"], "bold"), f"'s key {revoked['id']} is revoked.")

    rollbook = session.rollbook
    session.show(rollbook.revoke_key(live_key_id(key, rollbook.keys())), show_revoked)


@keys.command()
@click.argument("key")
@connected()
def replace_token(session: Session, key: str) -> None:
    """Replace a lost or leaked token.

    KEY is its key's id, or its holder's name.
    """
    replaced = session.rollbook.replace_token(live_key_id(key, session.rollbook.keys()))
    session.show(replaced, partial(show_token, url=session.url))
