"""Every route, under its tag, and the fields of what the routes answer."""

from docs.markdown import in_code, table
from rollbook.api.openapi.names import name_of
from rollbook.api.openapi.schemas import all_schemas
from rollbook.api.route import CAMPAIGN
from rollbook.api.routes import all_routers, all_routes

_LINKED = {
    "RollRequest": "a [roll request](roll-requests.md)",
    "Entry": "an [entry](entries.md)",
    "Odds": "[odds](odds.md)",
}
"""The shapes that have a page of their own."""


def sections():
    tags = sorted({route.tag for route in all_routes()})
    return {"routes": "\n\n".join(map(_section, tags)), "answers": _answers()}


def _section(tag):
    routers = [router for router in all_routers() if router.tag == tag]
    rows = [_row(route) for router in routers for route in router.routes]
    about = [router.about for router in routers if router.about]
    heading = ["Route", "Who", "What it does", "Body or query", "Answer"]
    return "\n\n".join([f"## {tag}", *about, table(heading, rows)])


def _row(route):
    return [
        f"`{route.method} {route.path.replace(CAMPAIGN, '…')}`",
        route.who.in_words if route.who else "anyone",
        f"**{route.declared['summary']}.** {route.handler.__doc__ or ''}",
        _fields(route.body.model if route.body else route.query),
        _answer(route),
    ]


def _fields(model):
    if model is None:
        return ""
    listed = (
        f"**`{name}`**" if field.is_required() else f"`{name}`"
        for name, field in model.model_fields.items()
    )
    return _LINKED.get(name_of(model)) or ", ".join(listed)


def _answer(route):
    if "file" in route.declared:
        return f"{route.status}, a file"
    statuses = route.declared.get("successes") or [201 if route.creates else route.status]
    name = name_of(route.answer)
    return f"{' or '.join(map(str, statuses))}, {_LINKED.get(name, f'`{name}`')}"


def _answers():
    schemas = all_schemas()
    names = {name_of(route.answer) for route in all_routes() if "file" not in route.declared}
    listed = sorted(names - set(_LINKED))
    rows = [[f"`{name}`", in_code(schemas[name]["properties"])] for name in listed]
    return table(["Answer", "Fields"], rows)
