"""What a restore did with one campaign, in words."""

from pathlib import Path

from rollbook.cli.damage import flaws_of, how_to_rescue, tell, warn_of_lost_signers
from rollbook.operations.restore import Outcome, Result

_PLAIN_RESULTS = {
    Result.THERE_ALREADY: "there already, and left alone.",
    Result.DELETED_THERE: "deleted here, and left so. A restore never undoes a deletion.",
    Result.DELETION_RESTORED: "was deleted. The deletion is restored, so its id stays used.",
    Result.DELETED_ONLY_IN_BACKUP: (
        "deleted in the backup, but live here, and left alone. If it is the same campaign, delete "
        "it with `rollbook campaigns delete`."
    ),
}


def report(outcome: Outcome, folder: Path, options: str, *, exports: Path | None) -> None:
    """`options` are those with which to run the restore of `folder` again."""
    campaign, condition = outcome.campaign, outcome.condition
    if condition:
        warn_of_lost_signers(condition)
    if outcome.result in _PLAIN_RESULTS:
        tell(f"{campaign}: {_PLAIN_RESULTS[outcome.result]}")
        return
    assert condition
    rescue = condition.rescue
    if outcome.result is Result.RESTORED:
        tell(f"{campaign}: restored up to entry {outcome.restored_to}.")
        if condition.fault:
            tell(f"  It stops there, as {condition.fault}. Any later entries are lost.")
        if condition.flawed:
            tell(f"  The log was enough to do without what is damaged: {flaws_of(condition)}.")
        if outcome.from_later_version:
            tell("  A later version of Rollbook wrote some of it. That was copied as it is,")
            tell("  unchecked: it is safer to restore with that version.")
    else:
        tell(f"{campaign}: NOT restored, as {condition.fault}.", err=True)
        if not (exports and rescue and rescue.obstacle):
            for line in how_to_rescue(condition, folder, options):
                tell(line, err=True)
    if exports and rescue:
        tell(f"  Entries 1 to {rescue.last_seq} are exported to {exports / campaign}.jsonl.")
