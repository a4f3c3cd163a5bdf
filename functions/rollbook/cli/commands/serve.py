import os
import re
import signal
import sys
from pathlib import Path
from urllib.parse import urlsplit

import click

data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    default=click.get_app_dir("rollbook"),
    envvar="ROLLBOOK_DATA",
    show_default=True,
    help="The folder for the database and the secrets.",
)

_ADDRESS = re.compile(r"(?ai)(?:ws|http)(s?)://([a-z0-9.:\[\]-]+)(/[\w./~%-]*)?")


def _address(given: str, scheme: str, example: str) -> str:
    """As `scheme` or its secure form, with no last slash. It may have a path if `example` has."""
    found = _ADDRESS.fullmatch(given)
    path = (found[3] or "").rstrip("/") if found else ""
    if not found or (path and not urlsplit(example).path):
        raise click.BadParameter(f"must be like {example}, with nothing more, and not {given!r}.")
    return f"{scheme}{found[1]}://{found[2]}".lower() + path


def _read_public_url(context: click.Context, option: click.Parameter, given: str) -> str:
    return given.strip() and _address(given.strip(), "http", "https://example.com/dice")


def _read_feed_url(context: click.Context, option: click.Parameter, given: str) -> str:
    return given.strip() and _address(given.strip(), "ws", "wss://example.com/dice/v1/feed")


def _read_origins(context: click.Context, option: click.Parameter, given: str) -> tuple[str, ...]:
    listed = given.replace(",", " ").split()
    return tuple(_address(each, "http", "https://vtt.example.com") for each in listed)


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="The port. 0 takes a free one.",
)
@data_option
@click.option("--table", envvar="ROLLBOOK_TABLE", help="Use this DynamoDB table, not SQLite.")
@click.option(
    "--origins",
    envvar="ROLLBOOK_ALLOWED_ORIGINS",
    default="*",
    show_default=True,
    help="The web origins that may call, with commas.",
)
@click.option(
    "--frame-origins",
    envvar="ROLLBOOK_FRAME_ORIGINS",
    default="",
    callback=_read_origins,
    help="The web origins that may frame the Owlbear Rodeo panel, besides Owlbear's, with commas.",
)
@click.option(
    "--public-url",
    envvar="ROLLBOOK_PUBLIC_URL",
    default="",
    callback=_read_public_url,
    help="The address that people use, if a proxy in front hides it.",
)
@click.option(
    "--feed-url",
    envvar="ROLLBOOK_FEED_URL",
    default="",
    callback=_read_feed_url,
    help="The public address of /v1/feed, if it is not under the service's own.",
)
@click.option(
    "--trust-clock", is_flag=True, help="Accept a clock that has jumped more than 180 days ahead."
)
@click.option("--demo/--no-demo", default=True, help="Open a demo campaign and print its token.")
def serve(
    host: str,
    port: int,
    data: Path,
    table: str | None,
    origins: str,
    frame_origins: tuple[str, ...],
    public_url: str,
    feed_url: str,
    trust_clock: bool,
    demo: bool,
) -> None:
    """Run the service on this machine.

    The admin token is ROLLBOOK_ADMIN_TOKEN if that is set, and else a file in the data folder.
    """
    # Imported here, so that the other commands start without the service's libraries.
    from rollbook.refusals import ClockInDoubt, Refusal
    from rollbook.server.data_dir import DataDir
    from rollbook.server.demo import demo_token, first_roll
    from rollbook.server.erasing import start_erasing
    from rollbook.server.listener import Listener
    from rollbook.server.local import CannotServe, LocalApp
    from rollbook.store.base import Unavailable

    recipe = LocalApp(data.resolve(), table, origins, public_url, feed_url, frame_origins)
    try:
        if trust_clock:
            DataDir(data).last_seen.unlink(missing_ok=True)
        app = recipe()
        token = demo_token(app.service, DataDir(data)) if demo else None
    except (CannotServe, OSError, Refusal, Unavailable) as error:
        cause = error.__cause__ if isinstance(error, Refusal) and error.__cause__ else error
        raise click.ClickException(f"Cannot start: {cause}") from error
    try:
        app.service.clock.now()
    except ClockInDoubt as doubt:
        click.echo(f"Nothing can be written yet. {doubt}", err=True)
    try:
        listener = Listener(app, host, port, recipe)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else error
        raise click.ClickException(f"Cannot listen on {host}, port {port}: {reason}.") from error

    click.echo(f"Rollbook is listening on {listener.url}")
    click.echo(f"Its data is in {f'the table {table}' if table else data.resolve()}.")
    if token:
        click.echo(f"\nOpen the demo campaign as its GM:\n\n{listener.url}/#token={token}")
        click.echo(f"\nOr roll Karl's attack on the dragon:\n\n{first_roll(listener.url, token)}\n")
    # A roll lets other threads run at each call to SQLite. This is its wait for a busy one to stop.
    sys.setswitchinterval(0.0001)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    start_erasing(app, DataDir(recipe.data), table)
    listener.run()
