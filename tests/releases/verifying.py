"""Running a version's `rollbook verify` on the lines of an export."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory


def verify(version, lines, *, strict=False, receipts=(), exits=(0,)):
    """Returns its report. The export's own keys are pinned, or `--strict` could never pass."""
    with TemporaryDirectory() as scratch:

        def saved(name, values):
            file = Path(scratch, name)
            file.write_text("".join(f"{json.dumps(value)}\n" for value in values))
            return file

        arguments = [saved("export.jsonl", lines), "--jwks", saved("jwks.json", [lines[0]["jwks"]])]
        if receipts:
            arguments += ["--receipt", saved("receipts.jsonl", receipts)]
        if strict:
            arguments += ["--strict"]
        return json.loads(version.run("rollbook", "verify", "--json", *arguments, exits=exits))
