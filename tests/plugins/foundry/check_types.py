"""`make lint-foundry`: the module and the stand-in, against the community's types for Foundry."""

import shutil
import subprocess

from tests.support.stack import ROOT

TYPES = ["node", ROOT / "tests/javascript/types.mjs", "--foundry"]

# A file, what it rightly says, a fault in its place, and what the compiler then reports.
FAULTS = [
    ("plugins/foundry/main.js", ".defaultMethod", ".usualMethod", "'usualMethod' does not exist"),
    ("plugins/foundry/seat.js", '"campaign")', '"table")', """'"table"' is not assignable"""),
    ("tests/plugins/foundry/stand-in/chat.js", "getSpeaker", "getTalker", '"getTalker"'),
]


def check(checkout):
    return subprocess.run(TYPES, cwd=checkout, capture_output=True, text=True)


def test_the_module_and_the_stand_in_follow_foundrys_types():
    done = check(ROOT)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_misuse_of_foundry_is_reported(tmp_path):
    for folder in ("functions/rollbook/web", "plugins", "tests/plugins"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / ".build").symlink_to(ROOT / ".build")
    for name, right, wrong, _ in FAULTS:
        (tmp_path / name).write_text((ROOT / name).read_text().replace(right, wrong))
    done = check(tmp_path)
    unreported = [report for *_, report in FAULTS if report not in done.stdout]
    assert (done.returncode, unreported) == (1, []), done.stdout + done.stderr
