"""A character's sheet, and the places in a request that are filled in from one."""

from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Literal, NamedTuple

from pydantic import AfterValidator, ValidatorFunctionWrapHandler, WrapValidator

from rollbook.inputs.fields import Id, fold, spelling
from rollbook.inputs.model import Json, unknown_name, without_blanks
from rollbook.refusals import Invalid, pointer_to

MAX_VALUES = 100
COMBAT_VALUES = ("hit_dice", "armor", "attacking_dice", "blocking_dice")
"""Pip combat reads these by name, so no game may take one for a trait."""

CharacterId = Annotated[Id, AfterValidator(str.lower)]
Path = tuple[str | int, ...]


def value_key(name: str) -> str:
    """What `Spot Hidden` and `spot_hidden` have in common."""
    return spelling(fold(name))


def spelt_as_in(names: Iterable[str], name: str) -> str | None:
    wanted = value_key(name)
    return next((each for each in names if value_key(each) == wanted), None)


def _read_values(given: object, read: ValidatorFunctionWrapHandler) -> Json:
    if isinstance(given, dict):
        given = dict.fromkeys(given) | without_blanks(given)
    values: Json = read(given)
    # Compared as they will be recorded, so that what is accepted once is accepted again.
    if isinstance(given, dict) and len(set(map(value_key, values))) < len(given):
        raise ValueError("gives one name twice, in two spellings")
    return values


KEYED_BY_VALUE_NAME = WrapValidator(_read_values)
"""For an object whose keys are the names on a sheet. Blank values become `None`."""


class Sheet(NamedTuple):
    name: str
    values: Mapping[str, int]
    defends_with: str | None = None

    def value(self, name: str, pointer: str) -> tuple[str, int]:
        """With its name as the sheet spells it."""
        return self._among(list(self.values), name, pointer, "value")

    def trait(self, name: str | None, pointer: str) -> tuple[str, int]:
        if name is None:
            raise Invalid.at(pointer, f"is required: which of {self.name}'s traits to roll")
        return self._among(self.traits(), name, pointer, "trait")

    def traits(self) -> list[str]:
        return [name for name in self.values if name not in COMBAT_VALUES]

    def _among(self, names: list[str], name: str, pointer: str, what: str) -> tuple[str, int]:
        if found := spelt_as_in(names, name):
            return found, self.values[found]
        mistake = unknown_name(pointer, f"{what} '{name}' on {self.name}'s sheet", name, names)
        raise Invalid(mistake._replace(unknown=False))  # No later version would know it either.


class Appearance(NamedTuple):
    """A place in a request that names a character."""

    character: str
    path: Path
    role: Literal["acts", "defends", "helps"]
    supplied: frozenset[str]
    """The fields that are the sheet's to give. A caller who gives one overrides the sheet."""
    fill: Callable[[Sheet, Json, str], Json]
    """From the sheet, what the caller gave at `path` and its pointer: the fields to set there."""
    rating: str | None = None
    """The field that `trait` fills, if the game has traits."""

    @property
    def pointer(self) -> str:
        return pointer_to(*self.path)

    def leaves_trait_open(self, given: Json) -> bool:
        return self.rating is not None and not given.keys() & {"trait", self.rating}
