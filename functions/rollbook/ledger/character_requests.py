"""A character as a caller gives it, whole or as a change."""

from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    Field,
    ModelWrapValidatorHandler,
    model_validator,
)

from rollbook.inputs.fields import AS_TEXT, AS_WHOLE, Flag, Id, Name
from rollbook.inputs.model import Input, Json
from rollbook.ledger.characters import Character
from rollbook.refusals import Invalid, pointer_to
from rollbook.rules.sheet import (
    COMBAT_VALUES,
    KEYED_BY_VALUE_NAME,
    MAX_VALUES,
    Sheet,
    spelt_as_in,
)

MAX_VALUE_NAME = 60
MAX_VALUE = 10**9


def _without_none(values: dict[str, int | None]) -> dict[str, int]:
    return {name: value for name, value in values.items() if value is not None}


ValueName = Annotated[
    str,
    Field(min_length=1, max_length=MAX_VALUE_NAME),
    AS_TEXT,
    AfterValidator(lambda name: spelt_as_in(COMBAT_VALUES, name) or name),
]
Value = Annotated[int, Field(ge=-MAX_VALUE, le=MAX_VALUE), AS_WHOLE]
Values = Annotated[dict[ValueName, Value | None], Field(max_length=MAX_VALUES), KEYED_BY_VALUE_NAME]


class NewCharacter(Input):
    name: Name
    values: Values = Field(default_factory=dict, description="The sheet: whole numbers by name.")
    defends_with: ValueName | None = None
    player: Id | None = None
    secret: Flag = False

    def as_sheet(self) -> Sheet:
        sheet = Sheet(self.name, _without_none(self.values))
        for name in COMBAT_VALUES:
            if sheet.values.get(name, 0) < 0:
                raise Invalid.at(pointer_to("values", name), "must be 0 or more")
        if self.defends_with is None:
            return sheet
        trait, _ = sheet.trait(self.defends_with, "/defends_with")
        return sheet._replace(defends_with=trait)


def read_character(document: object) -> NewCharacter:
    """A character can be sent back as it was answered: what the service worked out is ignored."""
    if isinstance(document, dict):
        worked_out = set(Character._fields) - NewCharacter.model_fields.keys()
        document = {name: it for name, it in document.items() if name not in worked_out}
    return NewCharacter.read(document)


class CharacterChange(Input):
    """Whatever is left out stays as it is. `null` clears `player` or `defends_with`."""

    name: Name | None = None
    values: Values = Field(
        default_factory=dict, description="Merged with the sheet. `null` removes one."
    )
    defends_with: ValueName | None = None
    player: Id | None = None
    secret: Flag | None = None

    def normalised(self) -> Json:
        return self.model_dump(mode="json", exclude_unset=True)

    def made_to(self, character: Character) -> NewCharacter:
        sheet = character.as_sheet()
        changes = {spelt_as_in(sheet.values, name) or name: to for name, to in self.values.items()}
        before = {name: getattr(character, name) for name in NewCharacter.model_fields}
        values = _without_none({**sheet.values, **changes})
        return NewCharacter.read(before | self.normalised() | {"values": values})

    @model_validator(mode="wrap")
    @classmethod
    def _keep_what_is_cleared(cls, given: Any, read: ModelWrapValidatorHandler[Self]) -> Self:
        change = read(given)
        cleared = {"player", "defends_with"} & given.keys() - change.model_fields_set
        return change.model_copy(update=dict.fromkeys(cleared))
