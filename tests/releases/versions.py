"""The releases and today's code, each reached as its users reach it: by files and processes."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from tests.support.server import serving

ROOT = Path(__file__).parents[2]
PROGRAMS = Path(__file__).with_name("programs")

COMMITS = ["c4d8788"]
"""Every release, oldest first."""


@dataclass(frozen=True)
class Version:
    name: str
    source: Path
    venv: Path

    @property
    def package(self):
        return self.source / "functions/rollbook"

    @property
    def environment(self):
        return {"PYTHONPATH": str(self.package.parent)}

    def run(self, program, *arguments, env=None, exits=(0,)):
        """Runs one of its own programs, `python` or `rollbook`, and returns what it printed."""
        command = [self.venv / "bin" / program, *arguments]
        return run(*command, env=self.environment | (env or {}), exits=exits)

    def serving(self, data, env=None):
        command, env = self.venv / "bin/rollbook", self.environment | (env or {})
        return serving(data, "--no-demo", command=command, env=env)

    def openapi(self):
        return json.loads((self.source / "docs/openapi.json").read_bytes())

    def edited(self, folder, *edits):
        """A copy in `folder`, with each (file, old text, new text) applied.

        The tests that show a check failing edit a release and not today's code, because the text
        of a release never changes.
        """
        copy = replace(self, source=shutil.copytree(self.source, folder / "edited"))
        for name, old, new in edits:
            file = copy.source / name if (copy.source / name).exists() else copy.package / name
            text = file.read_text(encoding="utf-8")
            assert old in text, f"{name} has no {old!r}"
            file.write_text(text.replace(old, new), encoding="utf-8")
        return copy


def run(*command, env=None, cwd=None, exits=(0,)):
    words = list(map(str, command))
    env = os.environ | (env or {})
    done = subprocess.run(
        words, env=env, cwd=cwd, capture_output=True, encoding="utf-8", timeout=120
    )
    said = done.stdout + done.stderr
    assert done.returncode in exits, f"{' '.join(words)} exited {done.returncode}:\n{said}"
    return done.stdout


def _release(commit):
    folder = ROOT / ".build/releases" / commit
    return Version(commit, folder / "source", folder / "venv")


RELEASES = [_release(commit) for commit in COMMITS]
TODAY = Version("today", ROOT, Path(sys.prefix))
