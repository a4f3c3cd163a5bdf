"""The JavaScript checks of `make lint`, on a copy of the source with one new file in it."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.stack import ROOT

HERE = Path(__file__).parent
WEB = "functions/rollbook/web"
LINT = [ROOT / "tests/node_modules/.bin/eslint", "--config", HERE / "eslint.config.mjs"]
TYPES = ["node", HERE / "types.mjs"]
BUNDLE = ["node", HERE / "bundle.mjs"]

SOUND = """
import { Rollbook } from "../../rollbook.js";
import { h } from "../shared/dom.js";

/** @param {string} token */
export async function greet(token) {
  const campaign = await new Rollbook({ url: location.origin, token }).getCampaign();
  return h("p", {}, campaign.name);
}
"""


@pytest.fixture
def run_with(tmp_path):
    for folder in (WEB, "plugins"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / "tests").mkdir()
    (tmp_path / "tests/node_modules").symlink_to(ROOT / "tests/node_modules")

    def run_with(command, source, at=f"{WEB}/console/log/new.js"):
        (tmp_path / at).parent.mkdir(exist_ok=True)
        (tmp_path / at).write_text(source)
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    return run_with


@pytest.mark.parametrize("command", [LINT, TYPES], ids=["lint", "types"])
def test_a_sound_file_passes_though_it_imports_unchecked_ones(run_with, command):
    done = run_with(command, SOUND)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("command", "right", "wrong", "reported"),
    [
        (LINT, "location.origin", "locaton.origin", "no-undef"),
        (TYPES, "campaign.name", "campaign.title", "'title' does not exist"),
        (TYPES, "@param {string} token", "Greets.", "implicitly has an 'any' type"),
    ],
)
def test_a_fault_in_a_new_file_is_reported(run_with, command, right, wrong, reported):
    done = run_with(command, SOUND.replace(right, wrong))
    assert (done.returncode, reported in done.stdout) == (1, True), done.stdout + done.stderr


@pytest.mark.parametrize("command", [LINT, TYPES], ids=["lint", "types"])
def test_plugins_are_checked_too(run_with, command):
    done = run_with(command, "export const total = missing;", at="plugins/new.js")
    assert (done.returncode, "missing" in done.stdout) == (1, True), done.stdout + done.stderr


@pytest.mark.parametrize("changed", ["shared/dom.js", "shell/theme.css", "bundle/console.js"])
def test_a_bundle_that_does_not_follow_from_its_source_is_reported(run_with, changed):
    at = f"{WEB}/console/{changed}"
    edited = (ROOT / at).read_text() + "/* Edited. */"
    done = run_with([*BUNDLE, "--check"], edited, at)
    assert (done.returncode, "make console" in done.stdout) == (1, True), done.stdout + done.stderr


def test_a_bundle_does_not_depend_on_where_the_checkout_is(run_with):
    done = run_with([*BUNDLE, "--check"], "// Nothing imports this.")
    assert done.returncode == 0, done.stdout + done.stderr


def test_every_unchecked_file_is_still_there():
    """Or a new file could take its name, and go unchecked."""
    listed = re.findall(r'"(.+)"', (HERE / "unchecked.mjs").read_text())
    assert listed
    assert [name for name in listed if not (ROOT / name).exists()] == []
