"""The first line of `rollbook verify`: the verdict, what it covers, and what to do next."""

from collections.abc import Iterator

from rollbook.rules.wording import count_of, list_of
from rollbook.verify.report import Gap, Report, Verdict

_KEEP_EVIDENCE = "run `rollbook evidence > kept.json` before exporting, and give "
_UNCHECKED = {
    Gap.SIGNER: "who signed",
    Gap.UNREVEALED_SEED: "dice from secret seeds",
    Gap.SEALED_BODY: "sealed entries",
    Gap.RESTS_ON_SEALED: "what rests on them",
    Gap.LINK: "marks such as voided_by",
    Gap.HALF_ROTATION: "the last rotation",
    Gap.UNKNOWN: "what this version does not know",
}
_REMEDIES = {
    Gap.SEALED_BODY: "ask for a gm's or an auditor's export",
    Gap.RESTS_ON_SEALED: "ask for a gm's or an auditor's export",
    Gap.LINK: "export again",
    Gap.HALF_ROTATION: "export again",
    Gap.UNKNOWN: "upgrade Rollbook",
    Gap.SIGNER: _KEEP_EVIDENCE + "that file as --jwks and --receipt",
}


def first_line(report: Report) -> tuple[str, str]:
    """The verdict's own words, and the rest of the line."""
    redrawn = f"{report.rolls['redrawn']:,} of {count_of(report.rolls['total'], 'roll')} redrawn"
    if failure := report.failure:
        label, found = f"FAILED at entry {failure.seq}", f"{failure.reason}. {redrawn}"
    elif report.verdict is Verdict.PASSED:
        label, found = "Passed", redrawn + _what_a_pass_leaves_out(report)
    else:
        label, found = "Incomplete", f"{redrawn}. Nothing failed, but {_why_incomplete(report)}"
    return label, f": {found}.{_about_explanations(report)} Next: {next_step(report)}."


def next_step(report: Report) -> str:
    if report.failure:
        return "keep this file, export again, and ask whoever runs the service if that fails too"
    if report.gaps:
        return "; ".join(dict.fromkeys(_remedies(report)))
    if report.verdict is Verdict.INCOMPLETE:
        return "let the service roll, run `rollbook reveal-seeds` and export again"
    if not report.receipts:
        return _KEEP_EVIDENCE + "that file as --receipt"
    return "keep this export, to give as --receipt next time"


def _remedies(report: Report) -> Iterator[str]:
    if report.awaits_a_rotation:
        yield "run `rollbook reveal-seeds` (any player may) and export again"
    yield from (remedy for gap, remedy in _REMEDIES.items() if gap in report.gaps)


def _what_a_pass_leaves_out(report: Report) -> str:
    rolls, left_out = report.rolls, ""
    if others := rolls["total"] - rolls["redrawn"]:
        left_out += f"; the service drew no dice for the other {others:,}"
    if rolls["physical"]:
        left_out += f". No proof covers the faces typed into {count_of(rolls['physical'], 'roll')}"
    if not report.receipts:
        return f"{left_out}. With no receipt, nothing shows that the log's end was not cut off"
    return f"{left_out}. Receipts show that it is whole up to entry {report.latest_receipt}"


def _why_incomplete(report: Report) -> str:
    if unchecked := [words for gap, words in _UNCHECKED.items() if gap in report.gaps]:
        return f"it could not check {list_of(unchecked)}"
    return "the service drew no dice" if report.rolls["total"] else "nothing has been rolled"


def _about_explanations(report: Report) -> str:
    differences = report.explanations
    if not differences.count:
        return ""
    entries = count_of(differences.count, "entry")
    return f" The explanation of {entries} differs, in {list_of(list(differences.by_field))}."
