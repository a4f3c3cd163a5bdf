"""Roll requests from the command line, for `roll`, `odds` and `call` alike."""

from dataclasses import dataclass
from typing import BinaryIO

import click

from rollbook.cli.counterattacks import OTHER_SIDE, swapped
from rollbook.cli.faces import faces_for
from rollbook.cli.failures import ExitCode, Failure
from rollbook.cli.game_flags import LENT, Flag, no_such_option, takes
from rollbook.cli.game_inputs import read_inputs
from rollbook.cli.lookups import Lookups
from rollbook.cli.request_file import read_requests
from rollbook.cli.session import options
from rollbook.cli.shorthand import (
    choice_in,
    once_each,
    read_character,
    read_modifier,
    read_pairs,
    read_sheet,
)
from rollbook.cli.systems import built_in
from rollbook.cli.vacancies import is_combat, sides_missing, with_own_character
from rollbook.client.shapes import Json
from rollbook.inputs.as_meant import spelling

SHEET_HELP = """
A GAME is one that `rollbook systems` lists, and has a flag for each of its inputs. Give --help
after its name to see them.

A SHEET is a character, with its trait unless it defends. Or it is typed by hand: a name, then pips,
hit-dice and any of trait, combat-dice, armor and id. Either may have modifiers.

\b
  "karl:Prowess modifier=+1:flanking"
  "Karl pips=3 hit-dice=1 combat-dice=3 modifier=+1:flanking"

In its place, the number of an entry stands for a part that was rolled earlier.
"""

request_options = options(
    click.argument("expression", nargs=-1, metavar="[NOTATION | GAME]"),
    click.option("--system", metavar="GAME", help="The game, if it is not the first word."),
    click.option(
        "-c", "--character", metavar="CHARACTER[:TRAIT]", help="Whose sheet to roll from."
    ),
    click.option("-t", "--trait", metavar="NAME", help="The trait on that sheet."),
    click.option(
        "--value", multiple=True, metavar="NAME=N", help="What @NAME is, in place of the sheet."
    ),
    click.option(
        "--target",
        multiple=True,
        metavar="N",
        help="The total to meet or beat, or a game's target.",
    ),
    click.option("--under", metavar="N", help="Notation: the total to roll at or under."),
    click.option("-g", "--gimmick", metavar="N", help="Three-rule: the character's Gimmick."),
    click.option(
        "-m", "--modifier", multiple=True, metavar="N[:WHY]", help="Three-rule: dice won or lost."
    ),
    click.option("--attacker", metavar="SHEET", help="Pip combat: who attacks."),
    click.option("--defender", metavar="SHEET", help="Who defends."),
    click.option("--attacker-helper", multiple=True, metavar="SHEET", help="Who helps attack."),
    click.option("--defender-helper", multiple=True, metavar="SHEET", help="Who helps defend."),
    click.option("--part", is_flag=True, help="Roll one side alone, for a later exchange."),
    click.option("--helper", metavar="SHEET", help="Roll a helper alone, for a later exchange."),
    click.option(
        "--counter-to", type=int, metavar="SEQ", help="Answer that attack; its sides are swapped."
    ),
    click.option("--no-counter", is_flag=True, help="As GM, rule a counterattack out."),
    click.option("-f", "--file", type=click.File("rb"), help="A request in JSON; - reads stdin."),
)

record_options = options(
    click.option("--actor", metavar="NAME", help="Who rolls."),
    click.option("-l", "--label", help="What the roll is for."),
    click.option("--tag", multiple=True, help="A tag to find it by."),
    click.option("--metadata", multiple=True, metavar="NAME=TEXT", help="Data of your own."),
    click.option("--stake", multiple=True, metavar="OUTCOME=TEXT", help="What an outcome means."),
    click.option(
        "--visibility",
        type=click.Choice(["public", "private", "blind"], case_sensitive=False),
        help="Private is for you and the GM; blind, for the GM alone.",
    ),
)


@dataclass(frozen=True)
class RequestFlags:
    expression: tuple[str, ...]
    """Notation, or the words after a game's name."""
    system: str | None
    game_flags: tuple[Flag, ...]
    character: str | None
    trait: str | None
    value: tuple[str, ...]
    target: tuple[str, ...]
    under: str | None
    gimmick: str | None
    modifier: tuple[str, ...]
    attacker: str | None
    defender: str | None
    attacker_helper: tuple[str, ...]
    defender_helper: tuple[str, ...]
    part: bool
    helper: str | None
    counter_to: int | None
    no_counter: bool
    file: BinaryIO | None
    actor: str | None = None
    label: str | None = None
    tag: tuple[str, ...] = ()
    metadata: tuple[str, ...] = ()
    stake: tuple[str, ...] = ()
    visibility: str | None = None
    faces: tuple[str, ...] = ()

    def to_roll(self, lookups: Lookups) -> list[Json]:
        requests = [with_own_character(lookups, it) for it in self._requests(lookups)]
        if not self.file:
            _check_sides(requests[0], may_lack=0)
        return [request | self._record(lookups, request) for request in requests]

    def to_call_for(self, lookups: Lookups) -> list[Json]:
        """They may leave open which character rolls, and with which trait."""
        requests = self._requests(lookups, may_be_bare=True)
        if not self.file:
            _check_sides(requests[0], may_lack=1)
        return [request | self._record(lookups, request) for request in requests]

    def _requests(self, lookups: Lookups, *, may_be_bare: bool = False) -> list[Json]:
        """A flag replaces the same field of a file's requests."""
        if self.file:
            return [self._request(lookups, saved) for saved in read_requests(self.file)]
        request = self._request(lookups, {})
        if "system" not in request and not (may_be_bare or self._acting()):
            raise Failure(
                "Which dice? Give notation (2d6+3), a game (see `rollbook systems`), "
                "--character, --gimmick, --attacker or --file."
            )
        if self.counter_to is not None:
            for role in filter(OTHER_SIDE.__contains__, sides_missing(request)):
                request[role] = swapped(lookups, self.counter_to, role) | request.get(role, {})
        return [{"system": "three-rule"} | request]

    def _request(self, lookups: Lookups, saved: Json) -> Json:
        if self.system and choice_in(saved, "system") not in ("", spelling(self.system)):
            raise Failure(f"The file's request is in {saved['system']}, not {self.system}.")
        game = lookups.game(self.system or str(saved.get("system") or ""))
        if game:
            by_system = {game["id"]: self._defined(game, saved)}
        elif self.game_flags:
            raise no_such_option(self.game_flags[0])
        else:
            by_system = {"notation": self._notation(), "three-rule": self._three_rule()}
        by_system["pip-combat"] = self._pip_combat(lookups)
        asked = {system: fields for system, fields in by_system.items() if fields}
        if self.system and not game:
            asked.setdefault(built_in(self.system) or self.system, {})
        if len(asked) > 1:
            raise Failure(f"Those arguments mix {' and '.join(asked)}. A roll is in one system.")
        flags = ({"system": system} | fields for system, fields in asked.items())
        return self._with_acting(lookups, _overlaid(saved, *flags))

    def _acting(self) -> Json:
        fields = [*read_character(self.character or "").items(), *_given(trait=self.trait).items()]
        return once_each("The command", fields)

    def _with_acting(self, lookups: Lookups, request: Json) -> Json:
        """In pip combat, the one who acts is the attacker, or whoever rolls the part."""
        if not (acting := _with_id(lookups, self._acting())):
            return request
        if not is_combat(request):
            if "expression" in request and "trait" in acting:
                raise Failure("Notation names its own values, as in 1d20+@Strength.")
            return request | acting
        role = choice_in(request, "part") or "attacker"
        side = request.get(role) or {}
        if not isinstance(side, dict) or (not self.file and side.keys() & acting.keys()):
            raise Failure(f"The {role} is given twice. Leave out --character or --trait.")
        return request | {role: side | acting}

    def _notation(self) -> Json:
        expression = " ".join(self.expression)
        if expression.lower().endswith(".json") or expression == "-":
            raise Failure(f"To read a request, use --file {expression}")
        target = self.target[-1] if self.target else None
        if target and self.under:
            raise Failure("Give --target or --under, not both.")
        under = {"target": self.under, "roll_under": True} if self.under else {}
        return _given(expression=expression, target=target, values=self._values()) | under

    def _defined(self, game: Json, saved: Json) -> Json:
        if trait := self._acting().get("trait"):
            raise Failure(
                f"In {game['id']}, an input names a sheet's value, as @{trait}. {takes(game)}"
            )
        lent = {flag: getattr(self, flag.removeprefix("--")) or () for flag in LENT}
        flags = [
            Flag(flag, text)
            for flag, texts in lent.items()
            for text in ([texts] if isinstance(texts, str) else texts)
        ]
        inputs = saved.get("inputs") or {}
        if isinstance(inputs, dict):  # Anything else is for the service to refuse.
            inputs = read_inputs(game, [*flags, *self.game_flags], self.expression, inputs)
        return {"inputs": inputs} | _given(values=self._values())

    def _values(self) -> dict[str, str]:
        return read_pairs("--value", self.value, "NAME=N")

    def _three_rule(self) -> Json:
        return _given(gimmick=self.gimmick, modifiers=list(map(read_modifier, self.modifier)))

    def _pip_combat(self, lookups: Lookups) -> Json:
        sheets = _given(attacker=self.attacker, defender=self.defender, helper=self.helper)
        fields: Json = {role: _side(lookups, f"--{role}", text) for role, text in sheets.items()}
        helping = _given(attacker=self.attacker_helper, defender=self.defender_helper)
        for role, texts in helping.items():
            helpers = [_side(lookups, f"--{role}-helper", text) for text in texts]
            fields.setdefault(role, {})["helpers"] = helpers
        if self.part or self.helper:
            roles = list(fields) or (["attacker"] if self.counter_to or self._acting() else [])
            if len(roles) != 1:
                raise Failure(
                    "A part is one of --attacker, --defender and --helper, alone. "
                    "Help within an exchange is --attacker-helper or --defender-helper."
                )
            fields["part"] = roles[0]
        allow_counter = False if self.no_counter else None
        return fields | _given(counter_to=self.counter_to, allow_counter=allow_counter)

    def _record(self, lookups: Lookups, request: Json) -> Json:
        return _given(
            actor=self.actor,
            label=self.label,
            tags=self.tag,
            metadata=read_pairs("--metadata", self.metadata, "NAME=TEXT"),
            stakes=read_pairs("--stake", self.stake, "OUTCOME=TEXT"),
            visibility=self.visibility,
            faces=faces_for(lookups, request, self.faces),
        )


def _given(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value not in (None, "", (), [], {})}


def _overlaid(request: Json, flags: Json | None = None) -> Json:
    """The file's system stands, so that a flag of another system is refused and not obeyed."""
    return request | flags | _given(system=request.get("system")) if flags else request


def _side(lookups: Lookups, flag: str, text: str) -> Json:
    side = read_sheet(flag, text)
    try:
        return _with_id(lookups, side)
    except Failure as failure:
        if failure.exit_code != ExitCode.NOT_FOUND:
            raise
        by_hand = f"To type {flag} by hand, give its pips and hit-dice."
        raise Failure(f"{failure.message} {by_hand}", ExitCode.NOT_FOUND) from None


def _with_id(lookups: Lookups, fields: Json) -> Json:
    if "character" not in fields:
        return fields
    return fields | {"character": lookups.character(fields["character"])["id"]}


def _check_sides(request: Json, may_lack: int) -> None:
    missing = sides_missing(request) if is_combat(request) else []
    if len(missing) > may_lack:
        role = missing[0]
        alone = "" if role in request or "part" in request else ", or --part to roll one side alone"
        raise Failure(f"Give --{role}{alone}.")
