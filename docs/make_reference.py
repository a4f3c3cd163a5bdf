"""Fills in the tables of the HTTP API's reference pages, from the code that serves it."""

from docs.markdown import DOCS, filled, table, write
from docs.tables import fields, limits, routes
from rollbook.refusals import ERRORS


def errors():
    rows = [[error.status, f"`{error.default_code}`", error.__doc__] for error in ERRORS]
    return {"errors": table(["Status", "Code", "Meaning"], rows)}


SECTIONS = {
    "routes.md": routes.sections,
    "errors.md": errors,
    "limits.md": limits.sections,
    "roll-requests.md": fields.of_roll_requests,
    "queries.md": fields.of_queries,
    "entries.md": fields.of_entries,
}


def pages():
    """The text that each file should have."""
    folder = DOCS / "reference"
    return {folder / name: filled(folder / name, make()) for name, make in SECTIONS.items()}


if __name__ == "__main__":
    write(pages())
