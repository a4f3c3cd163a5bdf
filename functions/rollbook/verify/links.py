"""That the unsigned links, such as `voided_by`, say what the signed entries do."""

from collections.abc import Iterable

from rollbook.inputs.model import Json
from rollbook.ledger.access import UNSEALED_BY
from rollbook.ledger.registry import LINKS
from rollbook.verify.report import Failure, Gap, Report
from rollbook.verify.state import AuditedState


def check_links(state: AuditedState, claiming: Iterable[int], report: Report) -> None:
    """Once the whole log has been applied. `claiming` are the entries that show some link."""
    for seq in sorted({*claiming, *state.links}):
        entry, true_links = state.export.line(seq), state.links.get(seq, {})
        for link in LINKS:
            shown, true = entry.get(link), true_links.get(link)
            if shown == true:
                continue
            if not _may_be_innocent(state, entry, link, true):
                reason = f"its {link} is {shown or 'empty'}, and should be {true or 'empty'}"
                raise Failure(reason, seq)
            report.could_not_check(Gap.LINK, seq)


def _may_be_innocent(state: AuditedState, entry: Json, link: str, true: int | None) -> bool:
    """An export takes a while, and shows each entry's links as they were when it was read."""
    if link not in entry:
        return True
    head = state.export.first_line["head"]["seq"]
    if true is not None and entry[link] is None:
        unsealed_by = state.export.line(true).get(UNSEALED_BY.name)
        freed_since = LINKS[link].can_be_freed
        return freed_since or true > head or (type(unsealed_by) is int and unsealed_by > head)
    shown = entry[link]
    return type(shown) is int and (shown > len(state.export) or shown in state.unknown_effects)
