"""What a counterattack takes from the attack that it answers: its sides, and its secrecy."""

from collections.abc import Iterator
from contextlib import suppress

from rollbook.cli.entries import roll_body
from rollbook.cli.failures import ExitCode, Failure
from rollbook.cli.lookups import Lookups
from rollbook.cli.shorthand import choice_in
from rollbook.client import Entry, NotFound
from rollbook.client.shapes import Json

OTHER_SIDE = {"attacker": "defender", "defender": "attacker"}

_NUMBERS = {"hit_dice", "armor"}
_WHATEVER_THE_ROLE = ("name", "id", *sorted(_NUMBERS))


def swapped(lookups: Lookups, seq: int, role: str) -> Json:
    """Whoever had the other role in the attack. Helpers do not carry over."""
    body = lookups.entry(seq)["body"]
    if body is None:
        raise Failure(f"Entry {seq} is sealed from this key.", ExitCode.NOT_ALLOWED)
    if "may_counter" not in body.get("result", {}):
        raise Failure(f"No counterattack is due: entry {seq} is not an attack.", ExitCode.CONFLICT)
    was = OTHER_SIDE[role]
    if character := body["result"][was].get("character"):
        return {"character": character} | _overridden(lookups, body["request"], was)
    sheet: Json = body["request"][was]
    if "rolled" in sheet:
        raise Failure(f"Give --{role}: entry {seq} was rolled in parts, and holds no sheet.")
    return {field: value for field, value in sheet.items() if field != "helpers"}


def _overridden(lookups: Lookups, request: Json, role: str) -> Json:
    """The second goblin stays the second goblin. Only a GM may say so again."""
    if lookups.you["role"] != "gm":
        return {}
    if part := request[role].get("rolled"):
        request = roll_body(lookups.entry(part))["request"]
    side, overrides = request[role], request.get("overrides", [])
    return {
        it: side[it] for it in _WHATEVER_THE_ROLE if it in side and f"/{role}/{it}" in overrides
    }


def kept_secret(lookups: Lookups, request: Json) -> Json:
    """A part is as hidden as the one that its side defended with. The API would publish it."""
    attack = _attack(lookups, request)
    is_part = choice_in(request, "part") == "attacker"
    if not (attack and is_part) or _is_hidden(attack) or request.get("visibility"):
        return request
    defence = _hidden_part(lookups, attack, "defender")
    return request | {"visibility": defence["visibility"]} if defence else request


def check_call_keeps_secrets(lookups: Lookups, request: Json) -> None:
    """A call shows its whole request, with any numbers that were carried over from a blind part."""
    for role in OTHER_SIDE if request.get("counter_to") else ():
        side = request.get(role)
        character = isinstance(side, dict) and lookups.characters.get(side.get("character", ""))
        if character and character["secret"] and (shown := request[role].keys() & _NUMBERS):
            raise Failure(
                f"A call would show {character['name']}'s {', '.join(sorted(shown))}. "
                f"Give --{role} without that, or put it on the sheet."
            )


def secrecy_warnings(lookups: Lookups, request: Json) -> Iterator[str]:
    """Where the API's default is unlikely to be what was meant, and no other is safe to choose."""
    if request.get("part") or not (attack := _attack(lookups, request)):
        return
    body, chosen = roll_body(attack), choice_in(request, "visibility")
    typed = [role for role in OTHER_SIDE if _is_typed(request.get(role))]
    if not _is_hidden(attack):
        for role in typed if not chosen else []:
            if _hidden_part(lookups, attack, OTHER_SIDE[role]):
                yield (
                    f"{body['result'][OTHER_SIDE[role]]['name']} rolled in secret in "
                    f"#{attack['seq']}, but this roll shows everyone that sheet. To keep one "
                    "secret, roll that side with --part, or make it a secret character."
                )
    elif (
        len(typed) == len(OTHER_SIDE)
        and chosen in ("", body["visibility"])
        and (body["visibility"], body["by"]["role"]) == ("private", "player")
        and attack["author"] != lookups.you["id"]
    ):
        yield (
            f"{body['by']['name']} made the attack in private, and cannot read this counterattack: "
            "one typed by hand is private to its roller. `rollbook unseal` shows it to everyone."
        )


def _attack(lookups: Lookups, request: Json) -> Entry | None:
    """Whatever is wrong with `counter_to` is left for the service to say."""
    with suppress(ValueError, NotFound):
        if (seq := int(str(request.get("counter_to")))) > 0:
            attack = lookups.entry(seq)
            return attack if "may_counter" in roll_body(attack).get("result", {}) else None
    return None


def _hidden_part(lookups: Lookups, attack: Entry, role: str) -> Json | None:
    seq = roll_body(attack)["request"][role].get("rolled")
    return lookups.entry(seq)["body"] if seq and _is_hidden(lookups.entry(seq)) else None


def _is_hidden(entry: Entry) -> bool:
    return entry["sealed"] and not entry["unsealed_by"]


def _is_typed(side: object) -> bool:
    return isinstance(side, dict) and not (side.get("character") or side.get("rolled"))
