"""A side or a helper, as a request gives one: in numbers, from a sheet, or as an earlier part."""

from typing import Annotated, Any

from pydantic import Discriminator, Field, Tag

from rollbook.inputs.fields import AS_WHOLE, Count, Name, Seq
from rollbook.inputs.model import UNION_TAG, Input
from rollbook.rules.pool import Modifiers, Terms, modifier_terms
from rollbook.rules.sheet import CharacterId

BASE_DICE = 3
MAX_HELPERS = 10
PIPS = range(1, 7)

Pips = Annotated[int, Field(ge=PIPS[0], le=PIPS[-1]), AS_WHOLE]


class Helper(Input):
    name: Name
    id: Name | None = Field(None, description="Tells apart those who share a name.")
    trait: Name | None = None
    pips: Pips
    hit_dice: Count = Field(description="Those that remain.")

    def in_numbers(self) -> "Helper":
        return self

    def pool_terms(self) -> Terms:
        return [(self.hit_dice, "hit dice")]


class CharacterHelper(Input):
    """The sheet gives whatever is left out."""

    character: CharacterId = Field(description="The id of the sheet to roll from.")
    trait: Name | None = Field(None, description="On the sheet. A defender's is `defends_with`.")
    name: Name | None = None
    id: Name | None = Field(None, description="Tells apart those who share a sheet.")
    pips: Pips | None = None
    hit_dice: Count | None = None

    def in_numbers(self) -> Helper:
        """Once the sheet has filled it in."""
        return Helper(**self._numbers())

    def _numbers(self) -> dict[str, Any]:
        return {name: value for name, value in self if name != "character"}


class RolledPart(Input):
    rolled: Seq = Field(description="The `seq` of a part that was rolled earlier.")


_NUMBERS, _SHEET, _EARLIER = (UNION_TAG + form for form in ("numbers", "character", "rolled"))


def _form_of(given: object) -> str:
    fields = given if isinstance(given, dict) else getattr(given, "__dict__", {})
    if fields.get("rolled") is not None:
        return _EARLIER
    return _NUMBERS if fields.get("character") is None else _SHEET


_HelperHere = Annotated[Helper, Tag(_NUMBERS)] | Annotated[CharacterHelper, Tag(_SHEET)]

LoneHelper = Annotated[
    _HelperHere, Discriminator(lambda given: _SHEET if _form_of(given) == _SHEET else _NUMBERS)
]
Helpers = Annotated[
    list[Annotated[_HelperHere | Annotated[RolledPart, Tag(_EARLIER)], Discriminator(_form_of)]],
    Field(max_length=MAX_HELPERS),
]


class Side(Helper):
    combat_dice: Count = 0
    armor: Count = Field(0, description="Takes dice from a defender; does nothing on an attacker.")
    modifiers: Modifiers = Field(default_factory=list)
    helpers: Helpers = Field(default_factory=list)

    def in_numbers(self) -> "Side":
        return self

    def pool_terms(self, *, defending: bool = False, countering: bool = False) -> Terms:
        return [
            (BASE_DICE, "base"),
            *super().pool_terms(),
            (self.combat_dice, "combat dice"),
            *modifier_terms(self.modifiers),
            (-self.armor if defending else 0, "armor"),
            (1 if countering else 0, "counterattack"),
        ]


class CharacterSide(CharacterHelper):
    """The sheet gives whatever is left out."""

    combat_dice: Count | None = Field(
        None, description="The sheet's `attacking_dice`, or for a defender its `blocking_dice`."
    )
    armor: Count | None = None
    modifiers: Modifiers = Field(default_factory=list)
    helpers: Helpers = Field(default_factory=list)

    def in_numbers(self) -> Side:
        return Side(**self._numbers())


class RolledSide(RolledPart):
    helpers: Helpers = Field(
        default_factory=list, description="Help beyond any that the part itself had."
    )


AnySide = Annotated[
    Annotated[Side, Tag(_NUMBERS)]
    | Annotated[CharacterSide, Tag(_SHEET)]
    | Annotated[RolledSide, Tag(_EARLIER)],
    Discriminator(_form_of),
]
