"""Who takes part, with what dice. Everything that can be refused is refused here, before a roll."""

from collections.abc import Iterator
from typing import NamedTuple, cast

from rollbook.inputs.fields import fold
from rollbook.inputs.model import Json
from rollbook.refusals import Invalid, NoCounterDue
from rollbook.rules.game import Cited, CitedRoll
from rollbook.rules.pip_combat.hand import Hand
from rollbook.rules.pip_combat.request import Outcome, Part, PipCombatRequest
from rollbook.rules.pip_combat.result import Identity
from rollbook.rules.pip_combat.sides import (
    MAX_HELPERS,
    CharacterHelper,
    CharacterSide,
    Helper,
    RolledPart,
    RolledSide,
    Side,
)
from rollbook.rules.pool import Terms, add_up

_ROLES = tuple(Part)


class Roller(NamedTuple):
    """Someone whose dice are still to fall."""

    identity: Identity
    pips: int
    group: str
    pool: int


class Earlier(NamedTuple):
    """Someone who rolled in a part. The hand's successes include the help it had then."""

    identity: Identity
    pips: int
    seq: int
    hand: Hand


class Team(NamedTuple):
    leader: Roller | Earlier
    helpers: list[Roller | Earlier]


class Counter(NamedTuple):
    to: int
    against: Identity


class Lineup(NamedTuple):
    teams: dict[Part, Team]
    """Both sides of an exchange, attacker first, or the one team of a part."""
    counter: Counter | None

    def rollers(self) -> Iterator[Roller]:
        for leader, helpers in self.teams.values():
            yield from (each for each in (leader, *helpers) if isinstance(each, Roller))


def line_up(request: PipCombatRequest, cited: Cited) -> Lineup:
    _check_shape(request, cited)
    teams: dict[Part, Team] = {}
    for role, side in ((Part.ATTACKER, request.attacker), (Part.DEFENDER, request.defender)):
        if side is not None:
            teams[role] = _team(role, side, cited, countering=request.counter_to is not None)
    if helper := request.helper:
        teams[Part.HELPER] = Team(_helper(helper, "helper", "/helper"), [])

    counter = _counter(request, teams, cited)
    if counter and Part.DEFENDER in teams:
        _check_swapped(Part.DEFENDER, teams, counter.against)
    return Lineup(teams, counter)


def _check_shape(request: PipCombatRequest, cited: Cited) -> None:
    part = request.part
    wanted = (part,) if part else (Part.ATTACKER, Part.DEFENDER)
    for role in _ROLES:
        given = getattr(request, role)
        if role in wanted and given is None:
            raise Invalid.at(f"/{role}", "is required")
        if role not in wanted and given is not None:
            raise Invalid.at(f"/{role}", f"does not belong: this rolls the {' and '.join(wanted)}")
        if part and isinstance(given, RolledPart):
            raise Invalid.at(f"/{role}/rolled", "a part rolls its own dice; cite it in an exchange")
    if part and not request.allow_counter:
        raise Invalid.at("/allow_counter", "goes on the exchange, not on a part")
    if request.counter_to is not None and not _counters(request, cited):
        raise Invalid.at("/counter_to", "goes on the request that rolls the attacker's dice")


def _counters(request: PipCombatRequest, cited: Cited) -> bool:
    """A secret side's part leaves it to its exchange to use the attack up, so both name it."""
    if isinstance(request.attacker, RolledSide):
        part = cited.get(request.attacker.rolled)
        return part is not None and part.result.get("counter_to") == request.counter_to
    return request.attacker is not None


def _team(
    role: Part, side: Side | CharacterSide | RolledSide, cited: Cited, *, countering: bool
) -> Team:
    leader: Roller | Earlier
    if isinstance(side, RolledSide):
        leader = _earlier(role, side, f"/{role}", cited)
        count = len(side.helpers) + len(cited[side.rolled].result[role].get("helpers", []))
        if count > MAX_HELPERS:
            detail = f"makes {count} helpers with the part's own; the limit is {MAX_HELPERS}"
            raise Invalid.at(f"/{role}/helpers", detail)
    else:
        defending = role is Part.DEFENDER
        countering = countering and not defending
        terms = side.in_numbers().pool_terms(defending=defending, countering=countering)
        leader = _roller(side, role.value, f"/{role}", terms)

    helpers: list[Roller | Earlier] = []
    for index, helper in enumerate(side.helpers):
        pointer = f"/{role}/helpers/{index}"
        if isinstance(helper, RolledPart):
            helpers.append(_earlier(Part.HELPER, helper, pointer, cited))
        else:
            helpers.append(_helper(helper, helper_group(role, index), pointer))
    return Team(leader, helpers)


def helper_group(role: str, index: int) -> str:
    return f"{role}.helper.{index}"


def _helper(who: Helper | CharacterHelper, group: str, pointer: str) -> Roller:
    return _roller(who, group, pointer, who.in_numbers().pool_terms())


def _roller(who: Helper | CharacterHelper, group: str, pointer: str, terms: Terms) -> Roller:
    pool = max(add_up(terms, pointer), 0)
    return Roller(_identity_in(vars(who)), who.in_numbers().pips, group, pool)


def _earlier(role: Part, part: RolledPart, pointer: str, cited: Cited) -> Earlier:
    request, result = cited[part.rolled]
    if request["system"] != "pip-combat" or request.get("part") != role:
        raise Invalid.at(
            f"{pointer}/rolled", f"entry {part.rolled} is not a pip-combat {role} part"
        )
    rolled = result[role]
    crits, soft_crits = rolled.get("crits", 0), rolled.get("soft_crits", 0)
    hand = Hand(rolled["successes"], rolled["fumble"], crits, soft_crits)
    return Earlier(_identity(cited[part.rolled], role), request[role]["pips"], part.rolled, hand)


def _identity(roll: CitedRoll, role: Part) -> Identity:
    return _identity_in({**roll.result[role], "id": roll.request[role].get("id")})


def _identity_in(side: Json) -> Identity:
    known = Identity.__annotations__
    return cast("Identity", {field: side[field] for field in known if side.get(field)})


def _counter(request: PipCombatRequest, teams: dict[Part, Team], cited: Cited) -> Counter | None:
    if isinstance(request.attacker, RolledSide):
        part = cited[request.attacker.rolled].result
        return Counter(part["counter_to"], part["against"]) if "counter_to" in part else None
    if request.counter_to is None:
        return None
    attack = cited[request.counter_to]
    if not attack.result.get("may_counter"):
        detail = f"No counterattack is due: entry {request.counter_to} {_why_not(attack.result)}."
        raise NoCounterDue(detail)
    _check_swapped(Part.ATTACKER, teams, _identity(attack, Part.DEFENDER))
    return Counter(request.counter_to, _identity(attack, Part.ATTACKER))


def _why_not(attack: Json) -> str:
    if attack["outcome"] != Outcome.DEFENDED:
        return "is not an attack that was defended"
    if "counter_to" in attack:
        return "is itself a counterattack"
    return "is an attack on which the referee ruled one out"


def _check_swapped(role: Part, teams: dict[Part, Team], expected: Identity) -> None:
    given = teams[role].leader.identity
    if "character" in expected and given.get("character") not in (None, expected["character"]):
        same, shown = False, f"the character {expected['character']}"
    elif "id" in given and "id" in expected:
        same, shown = given["id"] == expected["id"], f"the side with the id {expected['id']}"
    elif "character" in given and "character" in expected:
        return  # It may have been renamed since.
    else:
        same, shown = fold(given["name"]) == fold(expected["name"]), expected["name"]
    if not same:
        raise Invalid.at(f"/{role}", f"must be {shown}: a counterattack swaps the attack's sides")
