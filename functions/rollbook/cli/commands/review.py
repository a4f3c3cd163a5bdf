from collections.abc import Iterator, Mapping
from functools import wraps
from itertools import groupby
from typing import IO, Any

import click
from rich.console import Console

from rollbook import client
from rollbook.cli.failures import Failure
from rollbook.cli.filters import campaign_filters, scope_options
from rollbook.cli.session import Command, Session, connected
from rollbook.cli.terminal import make_console, note, print_json, say
from rollbook.rules.wording import count_of

_MOST_RUNS = 30
"""Of entry numbers, under one finding."""
_UNSEEN = {
    "withheld": "the sealed bodies of {}. A gm's or an auditor's export has them.",
    "unknown": "all that is in {}, which may be from a later version.",
    "missing": "{} that the export should end with.",
}


def _or_an_export(of_campaign: Command) -> Command:
    """With a file there is nothing to connect to."""

    @wraps(of_campaign)
    def run(file: IO[bytes] | None, **arguments: Any) -> None:
        if file is None:
            return of_campaign(**arguments)
        if arguments["cursor"]:
            raise Failure("--cursor is for a campaign. An export is reviewed whole.")
        return _review_export(file, arguments)

    return run


@click.command()
@click.argument("file", type=click.File("rb"), required=False)
@scope_options
@click.option("--cursor", help="From an earlier answer: go on to older entries.")
@_or_an_export
@connected()
def review(session: Session, **scope: Any) -> None:
    """List by player what a GM would want to ask about.

    It reads the campaign, as a gm or an auditor, or else FILE: anyone's export, or - for standard
    input. It states facts, and accuses nobody. Times are local.
    """
    rollbook = session.rollbook
    try:
        answer = rollbook.review(**campaign_filters(scope, rollbook))
    except client.Forbidden as error:
        error.detail += " For what this key may read, run: rollbook export | rollbook review -"
        raise
    session.show(answer, _show)


def _review_export(file: IO[bytes], arguments: Mapping[str, Any]) -> None:
    # Here, so that a campaign's review does not wait for the ledger to be imported.
    from rollbook.cli.export_review import review_export
    from rollbook.review.filters import Filters
    from rollbook.verify.report import Unreadable

    try:
        answer = review_export(file, {name: arguments.get(name) for name in Filters._fields})
    except Unreadable as error:
        raise Failure(f"Cannot read {getattr(file, 'name', '-')}: {error}.") from None
    if arguments["as_json"]:
        print_json(answer)
    else:
        _show(make_console(), answer)
        note(
            "A review takes the file at its word. `rollbook verify` checks its signatures and dice."
        )


def _show(console: Console, answer: Mapping[str, Any]) -> None:
    players, covered = answer["players"], answer["covered"]
    if covered:
        count = sum(len(player["findings"]) for player in players)
        found = count_of(count, "thing") if count else "Nothing"
        stretch = f"from #{covered['first_seq']} to #{covered['last_seq']}"
        limit = ", but not all of the log could be seen" if answer.get("unseen") else ""
        say(console, f"{found} to ask about, {stretch}{limit}.")
    else:
        say(console, "The log has no entries from that time.")
    for player in players:
        console.print()
        say(console, (player["name"], "bold"), (f" (key {player['key']})", "dim"))
        for finding in player["findings"]:
            say(console, finding["text"], lead="  - ")
            say(console, (_numbers(finding["seqs"]), "cyan"), lead="    ")
    if remarks := list(_remarks(answer)):
        console.print()
        for remark in remarks:
            say(console, remark)


def _remarks(answer: Mapping[str, Any]) -> Iterator[str]:
    for why, unseen in answer.get("unseen", {}).items():
        more = ", ..." if unseen["count"] > len(unseen["first_seqs"]) else ""
        which = f"{count_of(unseen['count'], 'entry')} ({_numbers(unseen['first_seqs'])}{more})"
        yield "Could not see " + _UNSEEN[why].format(which)
    if answer["next"]:
        yield (
            f"Earlier entries are not reviewed here. For those, add --cursor {answer['next']}; "
            "for the whole log at once, review an export."
        )


def _numbers(seqs: list[int]) -> str:
    """As in `#4, #5, #11 to #35`."""
    runs = [
        [seq for _, seq in run] for _, run in groupby(enumerate(seqs), lambda it: it[1] - it[0])
    ]
    shown = [
        f"#{run[0]} to #{run[-1]}" if len(run) > 2 else ", ".join(f"#{seq}" for seq in run)
        for run in runs[:_MOST_RUNS]
    ]
    rest = sum(map(len, runs[_MOST_RUNS:]))
    return ", ".join(shown) + (f", and {rest:,} more that --json lists" if rest else "")
