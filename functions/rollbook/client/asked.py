"""What a write asked for, and whether the entries that answer it are that."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any, NamedTuple

from rollbook.client.differences import differences, naming_a_character, same
from rollbook.client.shapes import Json

MISSHAPEN = (AttributeError, LookupError, RecursionError, TypeError, ValueError)
"""What reading an answer raises, if it does not have the shape that it should."""


class Asked(NamedTuple):
    kind: str
    author: str
    nonce: str
    bodies: list[Json]
    """For each entry, fields that its body must have. A roll's is its `request`."""
    call: Json | None = None
    """The entry that a roll answers. Its `request` is then only what the player chose."""

    def faults_in(self, entries: list[Json]) -> list[str]:
        """The names of what differs."""
        if len(entries) != len(self.bodies):
            return ["the number of entries"]
        try:
            found = [each for at in range(len(entries)) for each in self._faults(entries, at)]
        except MISSHAPEN:
            return ["its shape"]
        return list(dict.fromkeys(found))

    def _faults(self, entries: list[Json], position: int) -> Iterator[str]:
        entry, wanted = entries[position], self.bodies[position]
        yield from _unless(
            kind=entry["kind"] == self.kind,
            author=entry["author"] == self.author,
            position=entry["seq"] == entries[0]["seq"] + position,
        )
        if entry["body"] is None:
            visibility = wanted.get("request", {}).get("visibility")
            blind = self.kind == "roll" and same(visibility, "blind", loosely=True)
            yield from _unless(visibility=blind or (self.call and self.call["sealed"]))
        elif self.kind == "roll":
            yield from self._faults_in_roll(entry, wanted["request"], position)
        else:
            yield from _faults_in_body(wanted, entry["body"])

    def _faults_in_roll(self, entry: Json, sent: Json, position: int) -> Iterator[str]:
        draw, recorded = entry["body"]["draw"], dict(entry["body"]["request"])
        yield from _unless(
            nonce=(draw["nonce"], draw["nonce_by"]) == (self.nonce, "client"),
            position=draw["position"] == position + len(recorded.get("secret_sides", ())),
            visibility=_is_as_hidden_as_its_request(entry),
            call=recorded.pop("call", None) == (self.call and self.call["seq"]),
        )
        meant = _as_answered(self.call["body"]["request"], sent, recorded) if self.call else [sent]
        # A secret sheet makes a roll blind unasked, and only a GM could then read the answer.
        if recorded.get("visibility") == "blind" and entry["body"]["by"]["role"] != "gm":
            yield from _unless(visibility=any(each.get("visibility") for each in meant))
        yield from min((differences(each, recorded) for each in meant), key=len, default=["/trait"])


def _is_as_hidden_as_its_request(roll: Json) -> bool:
    """Hidden rolls have a seed of their own, so to choose this is to choose among dice."""
    body, request = roll["body"], roll["body"]["request"]
    visibility = body.get("visibility", "public")
    inherited = visibility if "counter_to" in request else "public"
    return bool(
        visibility == request.get("visibility", inherited)
        and roll["sealed"] == (visibility != "public")
    )


def _faults_in_body(wanted: Json, body: Json) -> Iterator[str]:
    for name, value in wanted.items():
        if name == "request":
            yield from differences(value, body[name], filled_in=False)
        elif value and not same(value, body[name]):
            yield name


def _as_answered(called: Json, chosen: Json, recorded: Json) -> list[Json]:
    """Each request that the answer could mean: only the service knows which character is hers."""
    request = called | {"faces": chosen.get("faces")}
    if not str(chosen.get("trait") or "").strip():
        return [request]
    # A secret side shows no trait, so one that was put there would go unseen. It is never hers.
    secret = [request.get(side.removeprefix("/")) for side in recorded.get("secret_sides", ())]
    meant = []
    for index, place in enumerate(naming_a_character(request)):
        if "trait" not in place and not any(place is side for side in secret):
            meant.append(deepcopy(request))
            list(naming_a_character(meant[-1]))[index]["trait"] = chosen["trait"]
    return meant


def _unless(**agree: Any) -> Iterator[str]:
    return (name for name, it in agree.items() if not it)
