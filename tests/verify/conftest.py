import json

import pytest
from click.testing import CliRunner

from rollbook.cli.main import main
from tests.support.api import admin_of, make_app
from tests.support.audit import as_file
from tests.support.evening import play_evening
from tests.support.stores import MemoryStore


@pytest.fixture(scope="package")
def evening():
    """`lines` is the GM's export, in which `lines[seq]` is that entry."""
    played = play_evening(admin_of(make_app(MemoryStore())))
    played.lines = played.gm.export()
    return played


@pytest.fixture
def verify(tmp_path):
    """Runs the command. Each argument that is not text is saved to a file first."""

    def run(*arguments):
        named = list(arguments)
        for place, given in enumerate(arguments):
            if not isinstance(given, str):
                file = tmp_path / f"file-{place}"
                file.write_bytes(given if isinstance(given, bytes) else json.dumps(given).encode())
                named[place] = str(file)
        return CliRunner().invoke(main, ["verify", *named], catch_exceptions=False)

    return run


@pytest.fixture
def export(evening):
    return as_file(evening.lines).read()
