from contextlib import closing
from time import perf_counter

import click

from rollbook.cli.terminal import plain


@click.command()
@click.argument("url")
@click.option(
    "--admin-token",
    envvar="ROLLBOOK_ADMIN_TOKEN",
    show_envvar=True,
    required=True,
    help="The deployment's admin token.",
)
@click.option(
    "--origin",
    default="https://example.com",
    help="A web origin that should be allowed, if not all are.",
)
@click.option("--campaign", metavar="ID", help="Use this one, if its own has been deleted.")
def smoke(url: str, admin_token: str, origin: str, campaign: str | None) -> None:
    """Check that the deployment at URL works.

    It adds a few entries to a campaign of its own, rollbook-smoke-test, and exits 1 on a failure.
    """
    import httpx

    from rollbook.client import RollbookError
    from rollbook.operations.smoke import CAMPAIGN, Failed, SmokeTest

    try:
        test = SmokeTest(url, admin_token, origin, campaign or CAMPAIGN)
    except ValueError as error:
        raise click.UsageError(str(error)) from error
    with closing(test):
        for claim, check in test.checks().items():
            began = perf_counter()
            try:
                limits = check()
            except (Failed, RollbookError, httpx.HTTPError) as error:
                click.echo(f"FAILED  {claim}")
                request_id = getattr(error, "request_id", None)
                where = f" (request {request_id})" if request_id else ""
                raise click.ClickException(plain(f"{error}{where}")) from error
            took = f"{1000 * (perf_counter() - began):.0f} ms"
            click.echo(f"ok      {claim} ({f'{limits}; ' if limits else ''}{took})")
