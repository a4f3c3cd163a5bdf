"""The two generators, each at its default settings. A warning from either is a failure."""

import importlib
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import httpx

from tests.support.stack import ROOT

NODE_MODULES = ROOT / "tests/node_modules"


def run(*command, cwd, env=None):
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout + done.stderr
    return done.stdout


@dataclass
class PythonClient:
    package: str

    @property
    def models(self):
        return self._module("models")

    def call(self, seat, operation, *path, answer=None, **arguments):
        """With `answer`, that comes back and the seat's server is not asked."""
        options = {"trust_env": False}
        if answer:
            options["transport"] = httpx.MockTransport(lambda _: httpx.Response(200, json=answer))
        with self._module("client").AuthenticatedClient(
            seat.app.url, seat.token, httpx_args=options, raise_on_unexpected_status=True
        ) as client:
            send = self._module(f"api.{operation}").sync
            return send(seat.campaign, *path, client=client, **arguments)

    def _module(self, name):
        return importlib.import_module(f"{self.package}.{name}")


def generate_python(document, package):
    """The Makefile installs the generator apart, since it pins an older httpx than ours."""
    command = Path(os.environ["ROLLBOOK_OPENAPI_PYTHON_CLIENT"])
    with_its_ruff = os.environ | {"PATH": f"{command.parent}{os.pathsep}{os.environ['PATH']}"}
    arguments = ["generate", "--path", document, "--output-path", package, "--meta", "none"]
    run(command, *arguments, "--fail-on-warning", cwd=package.parent, env=with_its_ruff)
    sys.path.append(str(package.parent))
    return PythonClient(package.name)


def generate_typescript(document, folder):
    """Makes `folder` a project that has our Node packages, and the types in `api.d.ts`."""
    (folder / "node_modules").symlink_to(NODE_MODULES)
    (folder / "package.json").write_text('{"type": "module"}')
    run(NODE_MODULES / ".bin/openapi-typescript", document, "--output", "api.d.ts", cwd=folder)


def compile_typescript(file):
    flags = "--strict --skipDefaultLibCheck --target es2022 --module nodenext"
    run(NODE_MODULES / ".bin/tsc", *flags.split(), file.name, cwd=file.parent)
