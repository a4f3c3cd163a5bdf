"""What `rollbook verify` prints."""

import json

import click
from rich.console import Console
from rich.text import Text

from rollbook.cli.fairness import show_figures
from rollbook.cli.terminal import make_console, plain
from rollbook.cli.verdict import first_line, next_step
from rollbook.inputs.model import Json
from rollbook.rules.wording import count_of, list_of
from rollbook.verify.report import Difference, Differences, Gap, Occurrences, Report, Verdict

_LONGEST_QUOTE = 300
_STYLES = {
    Verdict.PASSED: "bold green",
    Verdict.FAILED: "bold red",
    Verdict.INCOMPLETE: "bold yellow",
}
_GAPS = {
    Gap.SIGNER: "who signed. The keys came from the export itself: pin them with --jwks.",
    Gap.SEALED_BODY: "the sealed bodies of {entries}. A gm's or an auditor's export has them.",
    Gap.UNREVEALED_SEED: "the dice of {entries}, whose seed is not in this export.",
    Gap.RESTS_ON_SEALED: "what {entries} took from a sealed entry.",
    Gap.LINK: "marks such as voided_by on {entries}, which the log does not bear out. "
    "They may have changed during the export: export again.",
    Gap.UNKNOWN: "fields, kinds or values that this version does not know, in {entries}. "
    "A roll among them is not counted as following the rules.",
    Gap.HALF_ROTATION: "the hidden seed that should follow {entries}. The service writes both "
    "halves of a rotation at once, so this export has been cut short.",
}
_ROLLS = {
    "resolved": "Resolved {} again under the rules recorded, and any sheet or call that was used.",
    "redrawn": "Drew the dice of {} again from revealed seeds.",
    "physical": "Faces were entered by hand in {}; no proof covers those.",
    "service_nonce": "The service chose the nonce of {}, sent without an Idempotency-Key.",
}


def print_as_json(report: Report) -> None:
    click.echo(json.dumps(_as_json(report), indent=2))


def _say(console: Console, label: str, text: str, style: str = "") -> None:
    console.print(Text.assemble((plain(label), style), plain(text)), soft_wrap=True)


def print_as_text(report: Report) -> None:
    console = make_console()
    _say(console, *first_line(report), _STYLES[report.verdict])
    if not report.failure:
        _show_what_holds(console, report)
        for gap, sentence in _GAPS.items():
            if seen := report.gaps.get(gap):
                _say(console, "Could not check ", sentence.format(entries=_which(seen)), "yellow")
    if report.explanations.count:
        _show_differences(console, report.explanations)
    if not report.failure:
        show_figures(console, report.tally.figures())


def _show_what_holds(console: Console, report: Report) -> None:
    sentences = [
        f"Read {count_of(report.entries, 'entry')} of the campaign {report.campaign}.",
        "Hashes, chain, signatures and head hold.",
        f"Signed by {', '.join(sorted(report.signers))}.",
    ]
    if report.receipts:
        held = count_of(report.receipts, "receipt")
        sentences.append(f"The log holds {held} unchanged, up to entry {report.latest_receipt}.")
    elif report.verdict is not Verdict.PASSED:
        sentences.append("With no receipt, nothing shows that the log's end was not cut off.")
    for name, sentence in _ROLLS.items():
        if report.rolls[name]:
            sentences.append(sentence.format(count_of(report.rolls[name], "roll")))
    for sentence in sentences:
        _say(console, "  ", sentence)


def _which(seen: Occurrences) -> str:
    more = ", ..." if seen.count > len(seen.first_seqs) else ""
    return f"{count_of(seen.count, 'entry')} ({', '.join(map(str, seen.first_seqs))}{more})"


def _show_differences(console: Console, differences: Differences) -> None:
    console.print()
    _say(
        console,
        f"Explanations differ in {count_of(differences.count, 'entry')}.",
        " They are not signed, and their wording changes between versions, so this is no failure."
        " The signed body is the record.",
        "yellow",
    )
    for difference in differences.examples:
        _show_difference(console, difference)
    if more := differences.count - len(differences.examples):
        _say(console, "  ", f"And {more:,} more. Those whose summary differs were listed first.")


def _show_difference(console: Console, difference: Difference) -> None:
    seq, fields, shown, made = difference
    _say(console, f"  Entry {seq}", f" differs in {list_of(fields)}.", "bold")
    if "summary" in fields:
        _say(console, "    The export says: ", _quoted(shown.get("summary")))
    if made is None:
        _say(console, "    ", "Nothing bears that out: its body is sealed, or cannot be explained.")
        return
    _say(console, "    The signed body gives: ", made["summary"])
    for step in made["steps"]:
        _say(console, "      ", step)
    for field in ("actor", "marks", "warnings"):
        if field in fields:
            _say(console, f"      Its {field}: ", _quoted(made.get(field)))


def _quoted(value: object) -> str:
    if value is None:
        return "none"
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "..."


def _as_json(report: Report) -> Json:
    failure, differences = report.failure, report.explanations
    return {
        "verdict": report.verdict,
        "next": next_step(report),
        "campaign": report.campaign,
        "failure": failure and {"seq": failure.seq, "reason": failure.reason},
        "entries": report.entries,
        "signers": sorted(report.signers),
        "receipts": report.receipts,
        "latest_receipt": report.latest_receipt or None,
        "rolls": {name: report.rolls[name] for name in ("total", *_ROLLS)},
        "unchecked": {
            gap: {"count": seen.count, "first_seqs": seen.first_seqs}
            for gap, seen in report.gaps.items()
        },
        "explanations": {
            "count": differences.count,
            "by_field": differences.by_field,
            "entries": [
                {"seq": each.seq, "fields": each.fields, "explanation": each.made}
                for each in differences.examples
            ],
        },
        "fairness": report.tally.figures(),
    }
