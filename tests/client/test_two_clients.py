"""`Rollbook` and `AsyncRollbook` offer the same, and each is what it seems to a tool."""

import asyncio
import inspect
import pydoc
import subprocess
import sys
from pathlib import Path
from unittest.mock import create_autospec

import pytest

from rollbook.client import AsyncRollbook, Rollbook
from rollbook.client.routes import Routes
from tests.client.wire import URL, Wire
from tests.support.cast import FROLON

ROOT = Path(__file__).parents[2]


def methods_of(cls):
    return {name: it for name, it in inspect.getmembers(cls) if not name.startswith("_")}


def test_they_have_the_same_methods_parameters_results_and_docstrings():
    ours, theirs = methods_of(Rollbook), methods_of(AsyncRollbook)
    theirs["close"] = theirs.pop("aclose")
    assert ours.keys() == theirs.keys()
    for name, method in ours.items():
        awaited = str(inspect.signature(theirs[name])).replace("AsyncIterator", "Iterator")
        blocking = str(inspect.signature(method))
        if name == "follow":  # They begin at different moments, and say so.
            assert blocking.partition("->")[0] == awaited.partition("->")[0]
        else:
            assert (blocking, method.__doc__) == (awaited, theirs[name].__doc__), name


def test_they_are_made_alike():
    ours, theirs = (
        [(it.name, it.kind, it.default) for it in inspect.signature(cls).parameters.values()]
        for cls in (Rollbook, AsyncRollbook)
    )
    assert ours == theirs


def test_the_blocking_one_passes_on_every_argument(monkeypatch):
    class Reached(Exception):
        pass

    def reach(*given, **named):
        raise Reached(given, named)

    rollbook = Rollbook(URL)
    for name, route in methods_of(Routes).items():
        signature = inspect.signature(route)
        arguments = {parameter: object() for parameter in list(signature.parameters)[1:]}
        with monkeypatch.context() as patch:
            patch.setattr(Routes, name, reach)
            with pytest.raises(Reached) as reached:
                getattr(rollbook, name)(**arguments)
        given, named = reached.value.args
        assert signature.bind(*given, **named).arguments == arguments | {"self": given[0]}, name


def test_help_and_mocks_see_ordinary_methods():
    assert "roll_batch(self, requests: " in pydoc.plain(pydoc.render_doc(Rollbook))
    assert "async roll_batch(self, requests: " in pydoc.plain(pydoc.render_doc(AsyncRollbook))
    create_autospec(Rollbook, instance=True).roll(FROLON)
    mock = create_autospec(AsyncRollbook, instance=True)
    asyncio.run(mock.roll(FROLON))
    mock.roll.assert_awaited_once_with(FROLON)


def test_a_subclass_stays_itself_in_a_campaign(admin, ana, clock, monkeypatch):
    class Labelled(Rollbook):
        def roll(self, request, **options):
            return super().roll(request | {"label": "Ours"}, **options)

    backend = Labelled(URL, admin.token, transport=Wire(admin.app, clock, monkeypatch))
    entry = backend.in_campaign(ana.campaign).acting_as(ana.id).roll(FROLON)
    assert entry["body"]["request"]["label"] == "Ours"


def test_the_blocking_one_works_inside_an_event_loop_and_outlives_it(gm, clock, monkeypatch):
    entries = Wire(gm.app, clock, monkeypatch).client(gm).entries()

    async def first():
        return next(entries)

    assert [entry["seq"] for entry in (asyncio.run(first()), *entries)] == [1, 2]


def test_mypy_sees_each_signature_and_result():
    """It also fails on an `ignore` in the sample that hides no error."""
    sample = Path(__file__).with_name("typed_sample.py")
    checked = subprocess.run(
        [sys.executable, "-m", "mypy", sample], cwd=ROOT, capture_output=True, text=True
    )
    assert checked.returncode == 0, checked.stdout + checked.stderr
