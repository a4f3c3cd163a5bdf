"""Every name that a release offered is still there, and takes what it took."""

import json
import re

import pytest

from tests.releases.breaks.command_line import command_line_breaks, variable_breaks
from tests.releases.breaks.javascript import export_breaks, type_breaks
from tests.releases.breaks.python_names import PUBLIC, load, python_breaks
from tests.releases.breaks.template import template_breaks
from tests.releases.versions import ROOT, TODAY

# For each check, edits that break a promise, and the words that must report each.
DAMAGE = {
    python_breaks: [
        ("client/rollbook.py", "def rotate_seeds(", "def rotate(", "Rollbook.rotate_seeds: public"),
        ("client/rollbook.py", "retries: int", "tries: int", "removed (retries)"),
        ("client/shapes.py", "    opened_at: str\n", "", "Campaign.opened_at"),
        ("proof/canonical.py", "def digest(value: Any", "def digest(value: Any, how", "(how)"),
        ("rules/dice.py", "class Tray", "class Cup", "rules.dice.Tray"),
        ("api/lambda_handlers.py", "def odds(", "def chances(", "lambda_handlers.odds"),
    ],
    command_line_breaks: [
        ("cli/commands/keys.py", 'command("list")', 'command("ls")', "keys list is gone"),
        ("cli/commands/log.py", '"-f", ', "", "log: -f is gone"),
        ("cli/commands/log.py", '"--tag"', '"--tag", required=True', "--tag is newly required"),
        ("cli/commands/log.py", "(0, 10**9)", "(0, 99)", "--limit takes fewer values"),
        ("cli/commands/keys.py", '"viewer", ', "", "--role takes fewer values"),
        ("cli/commands/verify.py", "    multiple=True,\n", "", "--receipt can no longer be"),
        ("cli/commands/verify.py", '"--strict", is_flag=True', '"--strict"', "--strict takes ano"),
        ("cli/commands/smoke.py", '@click.argument("url")\n', "", "smoke: argument 1 is gone"),
        ("cli/commands/serve.py", "ROLLBOOK_DATA", "DATA", "no longer reads ROLLBOOK_DATA"),
        ("cli/commands/serve.py", "default=8000", "default=80", "no longer defaults to 8000"),
    ],
    variable_breaks: [("cli/session.py", '"ROLLBOOK_URL"', '"URL"', "ROLLBOOK_URL")],
    export_breaks: [
        ("web/rollbook.js", "export function dieTerms", "function dieTerms", "dieTerms is gone"),
        ("web/rollbook.js", "async rollBatch(", "async rollMany(", "Rollbook.rollBatch"),
        ("web/rollbook.js", "NetworkError extends Temporary", "NetworkError extends ", "a kind of"),
    ],
    type_breaks: [
        ("web/rollbook.d.ts", "Abortable", "Stoppable", "Abortable: error"),
        ("web/rollbook.d.ts", "  retryFor?: number;\n", "", "retryFor"),
        ("web/rollbook.d.ts", ' | "standoff"', "", "standoff"),
        ("web/rollbook.d.ts", "digest(value: unknown", "digest(value: string", "digest: error"),
    ],
    template_breaks: [
        ("template.yaml", "  AlarmEmail:\n    Desc", "  Email:\n    Desc", "AlarmEmail is gone"),
        ("template.yaml", "\nParameters:", "\nParameters:\n  Fee: {Type: Number}", "Fee needs"),
        ("template.yaml", "    Default: 200\n", "", "RequestBurst needs a default"),
        ("template.yaml", "[1, 3, 5,", "[1, 5,", "LogRetentionDays takes fewer values"),
        ("template.yaml", "MinValue: 0", "MinValue: 1", "OddsConcurrency takes fewer values"),
        ("template.yaml", "  Url:\n", "  Address:\n", "Outputs: Url is gone"),
        ("template.yaml", "lambda_handlers.read", "lambdas.read", "lambda_handlers.read"),
    ],
}
GROWTH = [
    ("client/connection.py", "class Connection", "class Line"),
    ("api/lambda_handlers.py", "app_for", "application"),
    ("client/__init__.py", '    "Stats",\n', '    "Stats",\n    "Json",\n'),
    ("client/rollbook.py", "retries: int = 4,", "retries: int = 4, proxy: str = '',"),
    ("rules/request.py", 'link: Literal["cited_by", "countered_by"]', "link: str"),
    ("rules/registry.py", "VERSIONS = ", "VERSIONS = {} or "),
]


@pytest.mark.parametrize("breaks", DAMAGE)
def test_nothing_is_broken(breaks, release):
    assert list(breaks(release, TODAY)) == []


@pytest.mark.parametrize("breaks", DAMAGE)
def test_a_break_is_reported(breaks, first_release, tmp_path):
    broken = first_release.edited(tmp_path, *(each[:3] for each in DAMAGE[breaks]))
    report = "\n".join(breaks(first_release, broken))
    assert [words for *_, words in DAMAGE[breaks] if words not in report] == [], report


def test_python_may_grow_and_its_internals_may_change(first_release, tmp_path):
    assert python_breaks(first_release, first_release.edited(tmp_path, *GROWTH)) == []


def test_the_page_lists_the_python_names_that_are_checked():
    page = (ROOT / "docs/reference/compatibility.md").read_text(encoding="utf-8")
    section = page.partition("### Python")[2].partition("\n#")[0]
    assert sorted(re.findall(r"`(rollbook\.[\w.]+)`", section)) == PUBLIC
    package = load(TODAY)
    assert [package[name.removeprefix("rollbook.")].path for name in PUBLIC] == PUBLIC


@pytest.mark.parametrize("name", ["rollbook.js", "rollbook.d.ts"])
def test_the_javascript_that_is_checked_is_the_one_served(name, server):
    served = server.http.get(f"{server.url}/web/{name}").content
    assert served == (TODAY.package / "web" / name).read_bytes()


def test_the_openapi_module_writes_the_file_that_it_is_given(tmp_path):
    TODAY.run("python", "-m", "rollbook.api.openapi", tmp_path / "written.json")
    assert json.loads((tmp_path / "written.json").read_bytes()) == TODAY.openapi()
