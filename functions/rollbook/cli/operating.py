"""What the commands that work on a deployment's own store and secrets share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click
from click.core import ParameterSource

from rollbook.cli.commands.serve import data_option

if TYPE_CHECKING:
    from rollbook.operations.deployment import Deployment

CommandT = TypeVar("CommandT", bound=Callable[..., None])

_stack_option = click.option("--stack", help="The CloudFormation stack, for a deployment on AWS.")
_table_option = click.option("--table", help="Use this DynamoDB table, and not the usual store.")


def deployment_options(command: CommandT) -> CommandT:
    return _stack_option(data_option(_table_option(command)))


@contextmanager
def operating(
    stack: str | None, data: Path, table: str | None, *, create: bool = False, dates: bool = False
) -> Iterator["Deployment"]:
    """The deployment that the options name. Whatever goes wrong with it becomes one sentence.

    A command that `dates` entries must not do so by a clock that the server would doubt.
    """
    from rollbook.operations.deployment import in_folder, in_stack
    from rollbook.operations.signals import unwinding_on_signals
    from rollbook.server.clock import check_clock
    from rollbook.server.data_dir import DataDir

    named = click.get_current_context().get_parameter_source("data")
    if stack is not None and named is ParameterSource.COMMANDLINE:
        raise click.UsageError("Give --stack or --data, not both.")
    if "" in (stack, table):  # A script's unset variable must not pick another deployment.
        raise click.UsageError("The name of a stack or a table cannot be empty.")
    found = in_stack(stack, table) if stack else in_folder(data, table, create=create)
    with unwinding_on_signals(), plain_errors(), found as deployment:
        if dates and not stack:
            check_clock(DataDir(data))
        yield deployment


@contextmanager
def plain_errors() -> Iterator[None]:
    from rollbook.operations.stored_secrets import CannotOperate
    from rollbook.refusals import Refusal
    from rollbook.store.base import Unavailable, WriteConflict

    try:
        yield
    except WriteConflict as error:
        raise click.ClickException("Something else is writing there. Try again.") from error
    except Refusal as refusal:
        raise click.ClickException(str(refusal.__cause__ or "") or refusal.detail) from refusal
    except (CannotOperate, OSError, Unavailable) as error:
        raise click.ClickException(str(error)) from error


def counted(campaigns: int) -> str:
    return f"{campaigns:,} campaign{'' if campaigns == 1 else 's'}"
