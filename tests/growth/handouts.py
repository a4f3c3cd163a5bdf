"""A feature that Rollbook does not have, added as docs/extending.md says to add one.

A GM hands something out, about a roll. It has a kind of entry, a link, a collection and a route.
"""

from contextlib import contextmanager
from typing import NamedTuple

import pytest
from typing_extensions import TypedDict

from rollbook.api.responses import path_of_entry
from rollbook.api.route import CAMPAIGN
from rollbook.api.router import Router
from rollbook.api.routes import all_routers
from rollbook.inputs.fields import Name
from rollbook.inputs.model import Input
from rollbook.ledger import registry
from rollbook.ledger.access import GM
from rollbook.ledger.citations import check_usable, read_cited
from rollbook.ledger.kind import Draft, EntryKind, one_line
from rollbook.ledger.state import Collection
from rollbook.refusals import AlreadyCited, KeyExists
from rollbook.rules.request import Citation, Link
from rollbook.service.append import Answered, Appended, append
from rollbook.service.context import Context
from rollbook.service.view import EntryView


class Handout(NamedTuple):
    id: str
    given_at: str


HANDOUTS = Collection("handout", Handout)
REWARDED_BY = Link("rewarded_by", "the handout for this roll", AlreadyCited)


class NewHandout(Input):
    id: Name


class HandoutBody(TypedDict):
    id: str
    seq: int


class HandoutGiven(EntryKind[HandoutBody]):
    name = "handout_given"
    body_type = HandoutBody
    writers = GM
    links = (REWARDED_BY,)
    collections = (HANDOUTS,)

    def draft(self, state, key, seq, new):
        body = HandoutBody(id=new.id, seq=seq)
        read_cited(state, key, self.citations(body))
        check_usable(state, self.citations(body), {REWARDED_BY.name: REWARDED_BY})
        if state.get(HANDOUTS, new.id):
            raise KeyExists(f"The handout {new.id} has been given.")
        return Draft(self, body)

    def citations(self, body):
        return [Citation(body["seq"], "", REWARDED_BY.name)]

    def apply(self, state, header, body):
        state.put(HANDOUTS, Handout(body["id"], header["at"]))

    def redraft(self, state, header, body, key):
        return self.draft(state, key, body["seq"], NewHandout.read({"id": body["id"]}))

    def explain(self, author, body):
        return one_line(f"{author} hands out the {body['id']}")


HANDOUT_GIVEN = HandoutGiven()

router = Router("Handouts", "Things found.")


@router.operation(
    "PUT",
    CAMPAIGN + "/entries/{seq}/handout",
    function="write",
    who=HANDOUT_GIVEN.writers,
    summary="Hand something out",
    errors=[AlreadyCited, KeyExists],
    location=path_of_entry,
)
def hand_out(context: Context, seq: int, body: NewHandout) -> Answered[EntryView]:
    """Each roll earns one."""

    def write(writer):
        writer.add(HANDOUT_GIVEN.draft(writer.state, writer.caller.key, seq, body))

    return append(context, HANDOUT_GIVEN, [seq, body.normalised()], write, Appended.entry)


@contextmanager
def with_handouts():
    """As if the kind were in the registry's list, and this module among the routes."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(registry.KINDS, HANDOUT_GIVEN.name, HANDOUT_GIVEN)
        patch.setitem(registry.LINKS, REWARDED_BY.name, REWARDED_BY)
        patch.setitem(registry.COLLECTIONS, HANDOUTS.name, HANDOUTS)
        all_routers().append(router)
        try:
            yield
        finally:
            all_routers().remove(router)


def give(seat, handout, seq):
    return seat.send("PUT", f"entries/{seq}/handout", {"id": handout})
