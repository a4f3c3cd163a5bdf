"""Showing entries: on one line, or with their dice and working."""

from datetime import datetime

from rich.console import Console

from rollbook.cli.terminal import say
from rollbook.client import Entry
from rollbook.client.shapes import Json

_OUTCOME_STYLES = {
    "critical_failure": "red",
    "failure": "yellow",
    "defended": "yellow",
    "success": "green",
    "hit": "green",
    "critical_success": "bright_green",
    "critical_hit": "bright_green",
}
_MARK_STYLES = {
    "discarded": "dim strike",
    "rerolled": "dim strike",
    "fumble": "bold red",
    "crit": "bold magenta",
    "soft_crit": "bold cyan",
    "exploded": "bold yellow",
    "success": "bold green",
    "double": "bold green",
    "failure": "red",
}
"""A die with several marks takes the first of these."""


def show_line(console: Console, entry: Entry) -> None:
    label = _request(entry).get("label")
    notes = _notes(entry)
    say(
        console,
        f"{label}: " if label else "",
        (summary(entry), _style(entry)),
        (f" ({', '.join(notes)})" if notes else "", "dim"),
        lead=f"{'#' + str(entry['seq']):>5}  {local_time(entry['at'])}  ",
    )


def show_entry(console: Console, entry: Entry) -> None:
    number = f"#{entry['seq']} "
    margin = " " * len(number)
    request = _request(entry)
    say(console, (summary(entry), f"bold {_style(entry)}"), lead=number)
    if label := request.get("label"):
        say(console, label, lead=margin)
    if entry["body"] and (explanation := entry["explanation"]):
        dice = roll_body(entry).get("dice", [])
        width = max((len(die_name(group)) for group in dice), default=0)
        for group in dice:
            faces = _faces(group["faces"], explanation["marks"].get(group["group"], []))
            say(console, *faces, lead=f"{margin}{die_name(group):<{width}}  ")
        for step in explanation["steps"]:
            say(console, step, lead=f"{margin}- ")
    tags = [f"tagged {tag}" for tag in request.get("tags", [])]
    say(console, (", ".join([local_time(entry["at"]), *_notes(entry), *tags]), "dim"), lead=margin)


def summary(entry: Entry) -> str:
    if entry["explanation"]:
        return entry["explanation"]["summary"]
    return "A sealed roll." if entry["kind"] == "roll" else "A sealed entry."


def visibility(entry: Entry) -> str:
    """As it was written. Whether it is private or blind is itself in the body."""
    if not entry["sealed"]:
        return "public"
    return str((entry["body"] or {}).get("visibility", "sealed"))


def die_name(group: Json) -> str:
    """Notation's groups are only numbered, so they go by their die."""
    if not group["group"].isdigit():
        return str(group["group"])
    return "dF" if group.get("fate") else f"d{group['sides']}"


def local_time(at: str) -> str:
    return f"{datetime.fromisoformat(at).astimezone():%Y-%m-%d %H:%M}"


def roll_body(entry: Entry) -> Json:
    """Empty for any other kind: a later one may use a roll's field names for other things."""
    return entry["body"] if entry["body"] and entry["kind"] == "roll" else {}


def _request(entry: Entry) -> Json:
    request: Json = roll_body(entry).get("request", {})
    return request


def _style(entry: Entry) -> str:
    if entry["voided_by"]:
        return "strike"
    return _OUTCOME_STYLES.get(roll_body(entry).get("result", {}).get("outcome"), "")


def _notes(entry: Entry) -> list[str]:
    """What a roller cannot choose: anyone may name any actor, but not whose key it was."""
    notes = []
    if body := entry["body"]:
        if entry["kind"] == "roll":
            notes.append(f"by {body['by']['name']}")
        if via := body["by"].get("via"):
            notes.append(f"via {via}")
        if entry["sealed"]:
            notes.append(visibility(entry))
        if any(group["source"] == "physical" for group in roll_body(entry).get("dice", [])):
            notes.append("physical dice")
    links = {
        "voided": entry["voided_by"],
        "unsealed": entry["unsealed_by"],
        "countered": entry["countered_by"],
        "cited": entry["cited_by"],
    }
    return notes + [f"{link} by #{seq}" for link, seq in links.items() if seq]


def _faces(faces: list[int], marks: list[list[str]]) -> list[tuple[str, str]]:
    shown = []
    for face, its_marks in zip(faces, marks or [[]] * len(faces), strict=False):
        style = next((style for mark, style in _MARK_STYLES.items() if mark in its_marks), "")
        # Round brackets say "not counted" where there is no colour to say it.
        shown += [(f"({face})" if "strike" in style else f"[{face}]", style), (" ", "")]
    return shown
