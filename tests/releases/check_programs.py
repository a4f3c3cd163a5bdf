"""Programs written against a release work with today's server, by its clients and by today's."""

import os
import re
from tempfile import TemporaryDirectory

import pytest

from tests.releases.breaks.command_line import commands
from tests.releases.breaks.javascript import exports
from tests.releases.breaks.python_names import PUBLIC, load
from tests.releases.table import Table
from tests.releases.versions import PROGRAMS, TODAY, run
from tests.support.api import ADMIN_TOKEN
from tests.web.tools import program


def run_backend(client, environment):
    client.run("python", PROGRAMS / "backend.py", env=environment)


def run_plugin(client, environment):
    module = client.package / "web/rollbook.js"
    run(program("node"), PROGRAMS / "plugin.mjs", module, env=environment)


def run_script(client, environment):
    path = {"PATH": f"{client.venv / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    with TemporaryDirectory() as folder:
        run("bash", PROGRAMS / "script.sh", env=client.environment | path | environment, cwd=folder)


each_program = pytest.mark.parametrize("run_program", [run_backend, run_plugin, run_script])


def environment_for(table):
    return {
        "ROLLBOOK_URL": table.gm.app.url,
        "ROLLBOOK_ADMIN_TOKEN": ADMIN_TOKEN,
        "ROLLBOOK_CAMPAIGN": table.gm.campaign,
    }


@each_program
def test_with_the_releases_client(run_program, release, newest_table):
    run_program(release, environment_for(newest_table))


@each_program
def test_with_todays_client(run_program, newest_table):
    run_program(TODAY, environment_for(newest_table))


@pytest.fixture(scope="module")
def changed_table(first_release, tmp_path_factory):
    """At a server that has renamed a field in its answers."""
    folder = tmp_path_factory.mktemp("changed")
    broken = first_release.edited(folder, ("service/view.py", '"explanation":', '"account":'))
    with broken.serving(folder / "data") as server:
        yield Table.open(server)


@each_program
def test_a_changed_server_is_reported(run_program, first_release, changed_table):
    with pytest.raises(AssertionError, match=r"explanation|summary"):
        run_program(first_release, environment_for(changed_table))


def test_the_backend_calls_every_method(release):
    methods = [name for name in load(release)["client.Rollbook"].functions if name[0] != "_"]
    assert _unused(methods, "backend.py", r"\.{}\b") == []


def test_the_plugin_calls_every_function_and_method(release):
    names = re.findall(r"(?:the function (?=[a-z])|\.)(\w+)", "\n".join(exports(release)))
    assert _unused(names, "plugin.mjs", r"\.{}\(") == []


def test_the_script_runs_every_command_that_calls_a_service(release):
    calling = [name for name, parameters in commands(release).items() if "--url" in parameters]
    assert _unused(calling, "script.sh", r"{}\s") == []


def _unused(names, file, pattern):
    assert names
    text = (PROGRAMS / file).read_text(encoding="utf-8")
    return [name for name in names if not re.search(pattern.format(name), text)]


@pytest.fixture
def own_game(release, tmp_path):
    """A game made as "Adding a game" says: a copy of the release's `three_rule`."""
    (tmp_path / "own_game").mkdir()
    for file in (release.package / "rules/three_rule").glob("*.py"):
        text = file.read_text(encoding="utf-8").replace("rollbook.rules.three_rule", "own_game")
        (tmp_path / "own_game" / file.name).write_text(text, encoding="utf-8")
    return tmp_path / "own_game"


def test_a_game_needs_only_public_modules(own_game):
    text = "".join(file.read_text(encoding="utf-8") for file in own_game.glob("*.py"))
    assert set() < set(re.findall(r"from (rollbook\S*) import", text)) <= set(PUBLIC)


def test_a_game_still_plays(own_game):
    TODAY.run("python", PROGRAMS / "play_own_game.py", own_game.parent)


def test_a_new_duty_for_every_game_is_reported(release, own_game, tmp_path):
    """griffe takes this for an addition."""
    duty = ("rules/game.py", "    def cast(", "    @abstractmethod\n    def cast(")
    with pytest.raises(AssertionError, match="abstract"):
        release.edited(tmp_path, duty).run("python", PROGRAMS / "play_own_game.py", own_game.parent)
