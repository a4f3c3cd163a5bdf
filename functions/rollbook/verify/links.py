"""That the unsigned links, such as `voided_by`, say what the signed entries do."""

from rollbook.inputs.model import Json
from rollbook.ledger.access import UNSEALED_BY
from rollbook.ledger.registry import LINKS
from rollbook.ledger.state import Links
from rollbook.verify.report import Failure, Gap, Report
from rollbook.verify.state import AuditedState


class LinkChecker:
    def __init__(self, state: AuditedState) -> None:
        self._state = state
        self._head: int = state.export.first_line["head"]["seq"]
        self._claims: dict[int, Links] = {}
        """Of each entry that shows some link."""

    def note(self, entry: Json) -> None:
        """Of each entry, once it has been applied."""
        if any(map(entry.get, LINKS)):
            self._claims[entry["seq"]] = links_shown(entry)

    def check(self, report: Report) -> None:
        """Once the whole log has been applied."""
        for seq in sorted({*self._claims, *self._state.links}):
            true_links = self._state.links.get(seq, {})
            if self._claims.get(seq) != true_links:
                self._check_entry(self._state.entry(seq), true_links, report)

    def _check_entry(self, entry: Json, true_links: Links, report: Report) -> None:
        for link in LINKS:
            shown, true = entry.get(link), true_links.get(link)
            if shown == true:
                continue
            if not self._may_be_innocent(entry, link, true):
                reason = f"its {link} is {shown or 'empty'}, and should be {true or 'empty'}"
                raise Failure(reason, entry["seq"])
            report.could_not_check(Gap.LINK, entry["seq"])

    def _may_be_innocent(self, entry: Json, link: str, true: int | None) -> bool:
        """An export takes a while, and shows each entry's links as they were when it was read."""
        if link not in entry:
            return True
        shown, state = entry[link], self._state
        if true is not None and shown is None:
            return LINKS[link].can_be_freed or true > self._head or self._was_still_sealed(true)
        return type(shown) is int and (shown > len(state.export) or shown in state.unknown_effects)

    def _was_still_sealed(self, seq: int) -> bool:
        """Then the link that it made may have been hidden too."""
        shown = self._state.entry(seq).get(UNSEALED_BY.name)
        return type(shown) is int and shown > self._head


def links_shown(entry: Json) -> Links:
    """With 0, which is no entry's, for any that is not a number."""
    shown = ((link, entry.get(link)) for link in LINKS)
    return {link: seq if type(seq) is int else 0 for link, seq in shown if seq is not None}
