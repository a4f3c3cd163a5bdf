"""Writes OpenAPI's example answers, from `events/` on a seeded service. `make docs` runs it."""

import json
import re
from pathlib import Path

from docs.markdown import write
from rollbook.api.routes import all_routes
from tests.support import events
from tests.support.api import make_app
from tests.support.stores import MemoryStore

FILE = Path(__file__).parents[1] / "functions/rollbook/api/openapi/answers.json"


def answers():
    """The first that each operation gives, unless it is a file."""
    app = make_app(MemoryStore(), admin_token=events.ADMIN_TOKEN)
    routes = {f"{it.method} {it.path}": it for it in all_routes() if "file" not in it.declared}
    # The OpenAPI document is left out, since it is made from these.
    fixtures = [each for each in events.FIXTURES if each.event()["routeKey"] in routes]
    first = {}
    for fixture, answer in events.replay(lambda _, event: app(event), fixtures):
        if answer.status < 300:
            first.setdefault(routes[fixture.event()["routeKey"]].name, answer.json)
    text = json.dumps(first, indent=2, ensure_ascii=False) + "\n"
    return re.sub(r'("rb[ki]\.[^"]+\.)[^".]+', r"\1example-secret", text)


def pages():
    return {FILE: answers()}


if __name__ == "__main__":
    write(pages())
