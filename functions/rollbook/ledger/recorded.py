"""A roll's body, and reading the roll back from it."""

from typing import Any, Literal, NamedTuple, NotRequired, cast

from pydantic import ConfigDict, with_config
from typing_extensions import TypedDict

from rollbook.inputs.fields import fold
from rollbook.ledger.access import Secrecy
from rollbook.ledger.kind import FalseEntry
from rollbook.ledger.state import Record
from rollbook.proof.stream import Nonce
from rollbook.refusals import Invalid
from rollbook.rules.dice import FATE_OFFSET, DiceGroup
from rollbook.rules.game import AnyGame, Cast
from rollbook.rules.registry import VERSIONS
from rollbook.rules.request import Citation, RollRequest, Visibility


@with_config(ConfigDict(extra="allow"))
class RecordedRequest(TypedDict):
    """The roll request, tidied and without its defaults. Its system's own fields are here too."""

    system: str
    actor: NotRequired[str]
    label: NotRequired[str]
    tags: NotRequired[list[str]]
    metadata: NotRequired[dict[str, str]]
    stakes: NotRequired[dict[str, str]]
    visibility: NotRequired[Visibility]
    faces: NotRequired[dict[str, list[int]]]


class RulesUsed(TypedDict):
    version: int
    house_rules: dict[str, str]


class Draw(TypedDict):
    """What picks this roll's dice from the seed."""

    commitment: str
    """The SHA-256 of the seed."""
    nonce: str
    """The `Idempotency-Key`, or random if there was none."""
    nonce_by: Literal["client", "service"]
    """Who chose the nonce."""
    position: int
    """The roll's place in its batch, from 0."""


class RollBody(Secrecy):
    request: RecordedRequest
    rules: RulesUsed
    draw: Draw
    dice: list[DiceGroup]
    result: dict[str, Any]
    """What the system made of the dice. It always has an `outcome`."""


def game_of(body: RollBody) -> AnyGame | None:
    """`None` if it is a later version's."""
    return VERSIONS.get((body["request"]["system"], body["rules"]["version"]))


def request_of(body: RollBody) -> RollRequest | None:
    """`None` if its game, or anything that it asks for, is a later version's."""
    game = game_of(body)
    try:
        return game.request_model.read(body["request"]) if game else None
    except Invalid:
        return None


def citations_of(body: RollBody) -> list[Citation]:
    request = request_of(body)
    return request.citations() if request else []


def nonce_of(body: RollBody) -> Nonce:
    draw = body["draw"]
    if draw["nonce_by"] not in ("client", "service") or not isinstance(draw["nonce"], str):
        raise FalseEntry("its nonce is neither the client's nor the service's")
    return Nonce(draw["nonce_by"], draw["nonce"])


def drawn_groups(body: RollBody) -> list[DiceGroup]:
    return [group for group in body["dice"] if group["source"] == "service"]


def as_drawn(group: DiceGroup) -> list[int]:
    """The faces as the stream gives them, from 1 up."""
    faces = group["faces"]
    return [face + FATE_OFFSET for face in faces] if group.get("fate") else faces


class RecordedRoll(NamedTuple):
    """What searches and stats ask of a roll. A later version's answers as far as it can."""

    body: RollBody
    author: str

    @classmethod
    def of(cls, record: Record) -> "RecordedRoll":
        return cls(cast("RollBody", record.body), record.body["by"]["name"])

    @property
    def system(self) -> str:
        return self.body["request"]["system"]

    @property
    def outcome(self) -> str:
        return str(self.body["result"]["outcome"])

    @property
    def cast(self) -> Cast:
        game = game_of(self.body)
        return game.cast(self.body["result"]) if game else Cast()

    @property
    def actor(self) -> str:
        return self.body["request"].get("actor") or self.cast.lead or self.author

    def found_under(self) -> set[str]:
        """The names, folded, by which a search for an actor finds this roll."""
        return {fold(name) for name in (self.actor, self.cast.defender) if name}

    def dice_of(self, folded_name: str) -> list[DiceGroup]:
        actor, others = self.actor, self.cast.others
        dice = self.body["dice"]
        return [group for group in dice if fold(others.get(group["group"], actor)) == folded_name]
