import hashlib
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
WEB = ROOT / "functions/rollbook/web"

LAN_HOST = "gm-laptop.test"
"""The browser maps it to loopback, yet treats it as any other plain-http origin."""


def missing(reason):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or missing(f"This test needs {names[0]}, which is not on PATH.")


def bundled_sources():
    """Each file that a bundle was made from, by its path in the checkout, with its hash then."""
    lines = [line for it in WEB.rglob("sources.sha256") for line in it.read_text().splitlines()]
    return [(name, digest) for digest, name in map(str.split, lines)]


def changed_since_bundling():
    return [
        name
        for name, digest in bundled_sources()
        if not (ROOT / name).exists()
        or hashlib.sha256((ROOT / name).read_bytes()).hexdigest() != digest
    ]


def typescript():
    """The compiler's command, at the version in tests/package.json. It needs no `npm install`."""
    version = json.loads((ROOT / "tests/package.json").read_text())["devDependencies"]["typescript"]
    return [program("npx"), "--yes", "--prefer-offline", f"--package=typescript@{version}", "tsc"]


def run(*command, env=None, cwd=HERE):
    done = subprocess.run(
        command, cwd=cwd, env=os.environ | (env or {}), capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
