import re
import shlex

import click
from rich.console import Console

from rollbook import client
from rollbook.cli.failures import Failure
from rollbook.cli.session import (
    Session,
    address_in,
    as_failures,
    idempotency_option,
    json_option,
    settled_by_key,
)
from rollbook.cli.terminal import make_console, plain, say


@click.command()
@click.argument("invite")
@click.option("--name", help="Your name, unless the invite has one. The log keeps it for good.")
@click.option(
    "--url",
    envvar="ROLLBOOK_URL",
    show_envvar=True,
    help="The service's address, if INVITE is a code alone.",
)
@idempotency_option
@json_option
def join(
    invite: str, name: str | None, url: str | None, idempotency_key: str | None, as_json: bool
) -> None:
    """Take up an INVITE, given its link or its code, and print your token."""
    link = re.search(r"(?i)https?://\S+#invite=", invite)
    address = address_in(link[0] if link else url or "")
    if not address:
        raise Failure("Which service? Give the invite's whole link, or set ROLLBOOK_URL or --url.")

    def show_seat(console: Console, key: client.IssuedKey) -> None:
        say(console, "You have joined as ", (key["name"], "bold"), f" ({key['role']}).")
        say(console, "Your token is shown only this once. Keep these where only you can read them:")
        for variable, value in (("ROLLBOOK_URL", address), ("ROLLBOOK_TOKEN", key["token"])):
            console.print(plain(f"  export {variable}={shlex.quote(str(value))}"), soft_wrap=True)

    with (
        as_failures(),
        settled_by_key("So as not to lose the seat, run this again"),
        client.Rollbook(address) as rollbook,
    ):
        key = rollbook.join(invite, name, idempotency_key=idempotency_key)
        Session(rollbook, address, make_console(), as_json).show(key, show_seat)
