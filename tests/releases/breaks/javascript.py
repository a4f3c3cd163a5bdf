"""Breaks in what rollbook.js exports, and in the types that rollbook.d.ts declares."""

import json
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.releases.versions import PROGRAMS, run
from tests.web.tools import program, typescript

_DECLARATION = re.compile(r"^export (type|interface|class|function|const) (\w+)(<[^=>]*>)?", re.M)
_PRELUDE = """\
import * as old from "./old"; import * as now from "./now";
type Lost<Old, Now> = Exclude<keyof Old, keyof Now> | Exclude<Extract<Old, string>, Now>;
"""


def export_breaks(old, new):
    return [f"{phrase} is gone" for phrase in sorted(exports(old) - exports(new))]


def exports(version):
    module = version.package / "web/rollbook.js"
    return set(json.loads(run(program("node"), PROGRAMS / "describe_exports.mjs", module)))


def type_breaks(old, new):
    """The compiler is asked, a line for each old declaration, whether anything of it is lost."""
    declarations = _DECLARATION.findall((old.package / "web/rollbook.d.ts").read_text("utf-8"))
    lines = (_PRELUDE + "\n".join(_claim(*each) for each in declarations)).splitlines()
    with TemporaryDirectory() as scratch:
        for name, version in (("old", old), ("now", new)):
            shutil.copy(version.package / "web/rollbook.d.ts", Path(scratch, f"{name}.d.ts"))
        claims = Path(scratch, "claims.ts")
        claims.write_text("\n".join(lines))
        flags = "--noEmit --strict --skipDefaultLibCheck --target es2022 --module preserve"
        errors = run(*typescript(), *flags.split(), claims, exits=(0, 2))

    def named(place):
        return re.search(r"old\.(\w+)", lines[int(place[1]) - 1])[1]

    return re.sub(r"^.*claims\.ts\((\d+),\d+\)", named, errors, flags=re.M).splitlines()


def _claim(keyword, name, type_parameters):
    if keyword == "function":
        return f"(...given: Parameters<typeof old.{name}>) => now.{name}(...given);"
    if keyword == "const":
        return f"null! as Lost<typeof old.{name}, typeof now.{name}> satisfies never;"
    if type_parameters:
        name += f"<{', '.join('any' for _ in type_parameters.split(','))}>"
    return f"null! as Lost<old.{name}, now.{name}> satisfies never;"
