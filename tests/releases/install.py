"""`python -m tests.releases.install` puts each release in .build/releases, from git history."""

import shutil
import subprocess
import sys

from tests.releases.versions import RELEASES, ROOT


def is_installed(release):
    return _stamp(release).exists()


def install(release):
    archive = subprocess.run(["git", "archive", release.name], cwd=ROOT, capture_output=True)
    if archive.returncode:
        sys.exit(
            f"Cannot take the release {release.name} from git: {archive.stderr.decode().strip()}\n"
            "These checks need the whole history. In a shallow clone, run `git fetch --unshallow`."
        )
    print(f"Installing the release {release.name} ...")
    shutil.rmtree(release.source.parent, ignore_errors=True)
    release.source.mkdir(parents=True)
    subprocess.run(["tar", "-x", "-C", release.source], input=archive.stdout, check=True)
    subprocess.run([sys.executable, "-m", "venv", release.venv], check=True)
    pip = [release.venv / "bin/pip", "--quiet", "--disable-pip-version-check"]
    pins = release.source / "tests/requirements.txt"
    subprocess.run([*pip, "install", "--constraint", pins, release.source], check=True)
    _stamp(release).touch()


def _stamp(release):
    return release.venv / ".installed"


if __name__ == "__main__":
    for release in RELEASES:
        if not is_installed(release):
            install(release)
