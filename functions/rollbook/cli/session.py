"""What the client commands share: which service to call, as whom, and how to print its answers."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any, TypeVar
from urllib.parse import parse_qs

import click
from click.core import ParameterSource
from rich.console import Console

from rollbook import client
from rollbook.cli.failures import ExitCode, Failure
from rollbook.cli.lookups import Lookups
from rollbook.cli.remembering import OFF, Teller, memory_at
from rollbook.cli.terminal import make_console, print_json, show_table, warn

T = TypeVar("T")
Command = Callable[..., None]
Decorator = Callable[[Command], Command]

URL_VARIABLE = "ROLLBOOK_URL"
_EXIT_CODES: dict[type[client.RollbookError], ExitCode] = {
    client.Invalid: ExitCode.INVALID,
    client.Unauthenticated: ExitCode.NOT_ALLOWED,
    client.Forbidden: ExitCode.NOT_ALLOWED,
    client.NotFound: ExitCode.NOT_FOUND,
    client.CampaignDeleted: ExitCode.NOT_FOUND,
    client.Conflict: ExitCode.CONFLICT,
    client.RateLimited: ExitCode.TRY_LATER,
    client.Unavailable: ExitCode.TRY_LATER,
}


@dataclass(frozen=True)
class Session:
    rollbook: client.Rollbook
    url: str
    console: Console
    as_json: bool

    @cached_property
    def lookups(self) -> Lookups:
        return Lookups(self.rollbook)

    def show(self, answer: T, readably: Callable[[Console, T], None]) -> None:
        if self.as_json:
            print_json(answer)
        else:
            readably(self.console, answer)

    def show_list(
        self, items: Iterable[T], headings: list[str], row: Callable[[T], list[str]]
    ) -> None:
        if self.as_json:
            for item in items:
                print_json(item)
        else:
            show_table(self.console, headings, list(map(row, items)))


def options(*decorators: Decorator) -> Decorator:
    """Several options as one, listed in this order."""

    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _setting(flag: str, variables: str | list[str], help: str) -> Decorator:
    return click.option(flag, envvar=variables, show_envvar=True, help=help)


url_option = _setting("--url", URL_VARIABLE, "The service, or a link with a token.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")
idempotency_option = click.option(
    "--idempotency-key",
    metavar="KEY",
    help="Makes it safe to repeat: the same KEY is recorded only once.",
)


@contextmanager
def settled_by_key(advice: str) -> Iterator[None]:
    """A write that got no answer may have landed, so its error says how to repeat it safely."""
    try:
        yield
    except client.Unavailable as error:
        again = f"{advice} with --idempotency-key {error.idempotency_key}"
        error.detail = f"{error.detail.removesuffix('.')}. {again}"
        raise


def connected(*, admin: bool = False, json: bool = True, about_memory: bool = False) -> Decorator:
    """Gives a command the options that say where to call, and a `Session` in their place.

    A command that is `about_memory` needs one, and shows the alarms in its own way.
    """
    tokens = ["ROLLBOOK_ADMIN_TOKEN", "ROLLBOOK_TOKEN"] if admin else "ROLLBOOK_TOKEN"
    shared = [
        url_option,
        _setting(
            "--token", tokens, "The admin token." if admin else "The token of the key to act as."
        ),
    ]
    if not admin:
        shared += [
            _setting(
                "--campaign", "ROLLBOOK_CAMPAIGN", "The campaign's id. Needed with the admin token."
            ),
            click.option("--as", "key_id", metavar="KEY_ID", help="As admin, act as this key."),
            _setting("--memory", "ROLLBOOK_MEMORY", f"The file of keys and receipts, or {OFF}."),
        ]
    if json:
        shared.insert(0, json_option)

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(
            url: str | None,
            token: str | None,
            campaign: str | None = None,
            key_id: str | None = None,
            memory: str | None = None,
            as_json: bool = False,
            **arguments: Any,
        ) -> None:
            url, token = _service_and_token(url, token)
            if not (admin or campaign or token.startswith("rbk.")):
                raise Failure("This token names no campaign. Set ROLLBOOK_CAMPAIGN or --campaign.")
            kept, teller = None if admin else memory_at(memory), Teller()
            if about_memory and not kept:
                raise Failure(f"Nothing is remembered, since ROLLBOOK_MEMORY or --memory is {OFF}.")
            on_alarm = (lambda alarm: None) if about_memory else teller.tell
            with (
                as_failures(),
                client.Rollbook(url, token, campaign, memory=kept, on_alarm=on_alarm) as rollbook,
            ):
                caller = rollbook if key_id is None else rollbook.acting_as(key_id)
                try:
                    command(Session(caller, url, make_console(), as_json), **arguments)
                finally:
                    if kept and not about_memory:
                        teller.remind(caller.alarms())

        return options(*shared)(run)

    return decorate


@contextmanager
def as_failures() -> Iterator[None]:
    try:
        yield
    except client.RollbookError as error:
        for warning in error.warnings:
            warn(warning)
        raise Failure(_in_flags(error), _EXIT_CODES.get(type(error), ExitCode.FAILED)) from None
    except ValueError as error:  # The client's word for what it cannot even send.
        raise Failure(str(error)) from None


def _in_flags(error: client.RollbookError) -> str:
    """The one field that players are often left to fill in."""
    mistakes = ((each["pointer"], each["detail"]) for each in error.errors)
    if any(at.endswith("/trait") and why.startswith("is required") for at, why in mistakes):
        return f"{error.detail.removesuffix('.')}. Give --trait, or write CHARACTER:TRAIT."
    return error.detail


def service_at(url: str | None) -> str:
    if not url:
        raise Failure("Which service? Set ROLLBOOK_URL or --url to its address, or a join link.")
    return address_in(url)


def _service_and_token(url: str | None, token: str | None) -> tuple[str, str]:
    address, fragment = service_at(url), parse_qs((url or "").strip().partition("#")[2])
    linked = fragment.get("token")
    source = click.get_current_context().get_parameter_source
    only_link_typed = source("url") is ParameterSource.COMMANDLINE is not source("token")
    if linked and (only_link_typed or not token):
        token = linked[0]
    if (token or "").strip().startswith("rbi.") or (not token and "invite" in fragment):
        raise Failure("That is an invite, not a token. Take it up with `rollbook join`.")
    if not token:
        raise Failure("Who is calling? Set ROLLBOOK_TOKEN or --token.")
    return address, token.strip()


def address_in(link: str) -> str:
    return link.strip().partition("#")[0].partition("?")[0].rstrip("/")
