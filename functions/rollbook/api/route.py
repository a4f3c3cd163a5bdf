"""A route's one declaration. Dispatch, validation, OpenAPI and template.yaml all follow from it."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import (
    Annotated,
    Any,
    Literal,
    NamedTuple,
    Required,
    TypedDict,
    get_args,
    get_origin,
    get_type_hints,
)

from rollbook.inputs.model import Input
from rollbook.ledger.access import Who
from rollbook.refusals import Refusal
from rollbook.service.append import Answered

Function = Literal["write", "read", "odds"]
"""The Lambda functions. Only `write` may read the master secret or change a campaign."""
DEFAULT_FUNCTION: Function = "read"
"""The gateway sends it whatever matches no route."""

CAMPAIGN = "/v1/campaigns/{campaign}"
_PARAMETER = re.compile(r"\{(\w+)\}")


class Body(NamedTuple):
    model: type[Input]
    read: Callable[[object], object]


class File(NamedTuple):
    """For OpenAPI: an answer that has no schema. Its handler may return its own `Response`."""

    media_types: Sequence[str]
    bodiless: Sequence[tuple[int, str, str]] = ()
    """The answers that have no body: each a status, its header and its meaning."""


class Declaration(TypedDict, total=False):
    function: Required[Function]
    who: Required[Who | None]
    """`None` if it needs no token."""
    summary: Required[str]
    errors: Sequence[type[Refusal]]
    """Beyond those that follow from its token, its path and its input."""
    examples: Mapping[str, object]
    """Of the body, by name. The tests send each to a campaign, which must accept it."""
    location: Callable[[Any], str]
    """From the answer, the path at which to read what was made."""
    status: int
    """Of an answer that is not in `Answered`, if not 200."""
    successes: Mapping[int, str]
    """By status, for a write that does not always make something new."""
    needs_idempotency_key: bool
    """For OpenAPI. The service refuses a request that has none."""
    costly: bool
    """It has a budget, and `rollbook serve` works on it in another process than rolls."""
    cache_seconds: int
    ignores_query: bool
    file: File


@dataclass(frozen=True)
class Route:
    """The handler's name is the operation's id, and its docstring the description.

    It takes, by name, any of `context`, `event`, the path's parameters, and a `body` or a `query`
    whose annotation is the model to read. It returns the answer, in `Answered` if it records it.
    """

    method: str
    path: str
    handler: Callable[..., object]
    tag: str
    declared: Declaration

    @property
    def function(self) -> Function:
        return self.declared["function"]

    @property
    def who(self) -> Who | None:
        return self.declared["who"]

    @property
    def name(self) -> str:
        return self.handler.__name__

    @cached_property
    def takes(self) -> dict[str, Any]:
        hints = get_type_hints(self.handler, include_extras=True)
        return {name: hint for name, hint in hints.items() if name != "return"}

    @cached_property
    def body(self) -> Body | None:
        """`Input` itself allows only an empty one. `Annotated[Model, read]` has its own reader."""
        hint = self.takes.get("body")
        if get_origin(hint) is Annotated:
            return Body(*get_args(hint))
        return Body(hint, hint.read) if hint else None

    @property
    def query(self) -> type[Input] | None:
        return self.takes.get("query")

    @cached_property
    def creates(self) -> bool:
        origin: object = get_origin(self.handler.__annotations__["return"])
        return origin is Answered

    @property
    def status(self) -> int:
        return self.declared.get("status", 200)

    @property
    def answer(self) -> Any:
        returned = self.handler.__annotations__["return"]
        return get_args(returned)[0] if self.creates else returned

    @cached_property
    def path_parameters(self) -> list[str]:
        return _PARAMETER.findall(self.path)

    @property
    def takes_idempotency_key(self) -> bool:
        return self.creates and self.function == "write" and "campaign" in self.path_parameters

    @property
    def methods(self) -> list[str]:
        """Uptime monitors send `HEAD`."""
        return ["GET", "HEAD"] if self.method == "GET" else [self.method]

    def is_at(self, path: str) -> bool:
        return self._pattern.fullmatch(path) is not None

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(_PARAMETER.sub("[^/]+", self.path))
