"""As much of an entry as a review reads. Whatever a later version adds is passed over."""

from calendar import timegm
from collections.abc import Iterator
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from rollbook.ledger.state import Role

_NO_LIST: Any = Field(default_factory=list)
_NO_DICT: Any = Field(default_factory=dict)


def seconds_at(timestamp: object) -> float:
    text = str(timestamp)
    parts = (text[:4], text[5:7], text[8:10], text[11:13], text[14:16], "0")
    return timegm(tuple(map(int, parts))) + int(text[17:19]) + int(text[20:23]) / 1000


class Header(BaseModel):
    """With the links, which say what became of an entry however much later that was."""

    seq: int
    kind: str
    at: str
    time: Annotated[float, BeforeValidator(seconds_at), Field(validation_alias="at")]
    author: str
    voided_by: int | None = None
    cited_by: int | None = None
    answered_by: int | None = None
    cancelled_by: int | None = None


class Person(BaseModel):
    name: str
    role: str

    @property
    def is_gm(self) -> bool:
        return self.role == Role.GM


class KeyBody(Person):
    id: str


class Modifier(BaseModel):
    dice: int


class Side(BaseModel):
    """One roller in pip combat, as a request or a result has it."""

    name: str | None = None
    id: str | None = None
    character: str | None = None
    rolled: int | None = None
    trait: str | None = None
    pips: int | None = None
    hit_dice: int = 0
    combat_dice: int = 0
    armor: int = 0
    modifiers: list[Modifier] = _NO_LIST
    helpers: list["Side"] = _NO_LIST


class Sides(BaseModel):
    attacker: Side | None = None
    defender: Side | None = None
    helper: Side | None = None

    def sides(self) -> Iterator[tuple[str, Side]]:
        """Each with its role, helpers included. Whoever leads the roll comes first."""
        for role in ("attacker", "defender", "helper"):
            if side := getattr(self, role):
                yield role, side
                yield from (("helper", helper) for helper in side.helpers)


class Request(Sides):
    model_config = ConfigDict(extra="allow")

    system: str
    actor: str | None = None
    label: str = ""
    tags: list[str] = _NO_LIST
    character: str | None = None
    trait: str | None = None
    gimmick: int | None = None
    expression: str | None = None
    values: dict[str, int] = _NO_DICT
    part: str | None = None
    counter_to: int | None = None
    call: int | None = None
    exchange: int | None = None
    sheets: dict[str, int] = _NO_DICT
    overrides: list[str] = _NO_LIST


class Result(Sides):
    outcome: str
    may_counter: bool = False


class Dice(BaseModel):
    sides: int
    source: str


class Draw(BaseModel):
    position: int


class Rules(BaseModel):
    version: int


class RollBody(BaseModel):
    by: Person
    visibility: str = "public"
    request: Request
    rules: Rules
    draw: Draw
    dice: list[Dice]
    result: Result


class SheetBody(BaseModel):
    """Of a `character_set`, or a `secret_sheet_set`. The first has no values if it is secret."""

    by: Person
    visibility: str | None = None
    id: str
    name: str
    player: str | None = None
    values: dict[str, int] | None = None
    defends_with: str | None = None
    previous: int | None = None


class Retirement(BaseModel):
    id: str


class CallBody(BaseModel):
    player: str
    name: str
    request: Request


class Roll(NamedTuple):
    header: Header
    body: RollBody
    wanted: bool
    """Whether the filters choose it. One that they do not is still read, for what it explains."""

    @property
    def seq(self) -> int:
        return self.header.seq

    @property
    def time(self) -> float:
        return self.header.time

    @property
    def author(self) -> str:
        return self.header.author

    @property
    def request(self) -> Request:
        return self.body.request

    @property
    def by_gm(self) -> bool:
        return self.body.by.is_gm

    @property
    def batch(self) -> int:
        """The `seq` of the first roll of its request."""
        return self.seq - self.body.draw.position

    @property
    def lead(self) -> str | None:
        """The name of the side that attacks, or that rolls a part."""
        return next((side.name for _, side in self.body.result.sides()), None)

    @property
    def actor(self) -> str:
        return self.lead or self.request.actor or self.body.by.name

    @property
    def chosen_by_player(self) -> bool:
        """The GM chooses what a call asks for."""
        return not self.by_gm and self.request.call is None
