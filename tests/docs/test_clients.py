"""The clients' reference pages are written by hand, so these tests hold them to the code."""

import inspect
import re

import pytest

import rollbook.client
from rollbook.client import AsyncRollbook, Rollbook
from tests.docs.pages import ROOT

REFERENCE = ROOT / "docs/reference"
WEB = ROOT / "functions/rollbook/web"


def text_of(folder, pattern):
    return "\n".join(path.read_text("utf-8") for path in sorted(folder.glob(pattern)))


def names_in_code(text):
    """The name that each code span starts with, or the method in `client.method(...)`."""
    return set(re.findall(r"`(?:client\.)?(\w+)[(`]", text))


def methods_of(client):
    return {name: it for name, it in inspect.getmembers(client) if not name.startswith("_")}


def as_listed(name, method):
    _, *parameters = inspect.signature(method).parameters.values()
    shown = [it.name + ("" if it.default is it.empty else "=") for it in parameters]
    if "idempotency_key=" not in shown:
        return f"`{name}({', '.join(shown)})`"
    shown.remove("idempotency_key=")
    return f"`{name}({', '.join(shown)})` †"


def test_the_python_page_lists_each_method_with_its_arguments():
    page = text_of(REFERENCE, "python-client.md")
    first_cells = "".join(re.findall(r"^\|[^|]+", page, re.MULTILINE))
    listed = set(re.findall(r"`\w+\([^`]*\)`(?: †)?", first_cells))
    assert listed == {as_listed(*each) for each in methods_of(Rollbook).items()}


def test_the_python_page_names_all_else_that_is_public():
    arguments = inspect.signature(Rollbook).parameters
    public = {*rollbook.client.__all__, *arguments, *methods_of(AsyncRollbook)}
    assert public - names_in_code(text_of(REFERENCE, "python-client.md")) == set()


@pytest.mark.parametrize(
    "declaration",
    [
        "class Rollbook",
        "class Verifier",
        "interface Options",
        "interface FollowOptions",
        "interface MemoryOptions",
    ],
)
def test_the_javascript_pages_name_each_member(declaration):
    body = re.search(rf"(?ms)^export {declaration} .*?^}}", text_of(WEB, "*.d.ts"))[0]
    members = set(re.findall(r"(?m)^  (\w+)\??[(<:]", body)) - {"constructor"}
    assert members
    assert members - names_in_code(text_of(REFERENCE, "javascript-*.md")) == set()


def test_the_javascript_pages_name_each_export():
    exports = set(re.findall(r"(?m)^export (?:class|function) (\w+)", text_of(WEB, "*.d.ts")))
    assert exports
    assert exports - names_in_code(text_of(REFERENCE, "javascript-*.md")) == set()
