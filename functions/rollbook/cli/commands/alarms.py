import click

from rollbook.cli.failures import ExitCode
from rollbook.cli.remembering import ADVICE, show_alarm
from rollbook.cli.session import Session, connected
from rollbook.cli.terminal import note


@click.command()
@click.option("--acknowledge", is_flag=True, help="Close the open alarms, and keep their evidence.")
@connected(about_memory=True)
def alarms(session: Session, acknowledge: bool) -> None:
    """Compare the log with what this machine remembers, and list the open alarms.

    Exits 1 if there is one. Acknowledging an unannounced key trusts it from then on.
    """
    if acknowledge:
        # It does not look first, so that it closes nothing that has not been shown.
        closed = session.rollbook.acknowledge()
        for alarm in closed:
            session.show(alarm, show_alarm)
        note(f"Acknowledged {len(closed)}." if closed else "There is nothing to acknowledge.")
        return
    try:
        session.rollbook.check_log()
    finally:  # Those from before stand, even if the service no longer answers.
        found = session.rollbook.alarms()
        for alarm in found:
            session.show(alarm, show_alarm)
    if any(alarm["level"] == "alarm" for alarm in found):
        note(ADVICE)
        raise SystemExit(ExitCode.FAILED)
    note("No alarm is open.")
