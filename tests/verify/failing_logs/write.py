"""Writes docs/failing-logs.jsonl: `python -m tests.verify.failing_logs.write`."""

import json

from tests.support.stack import ROOT
from tests.verify.failing_logs import of_bodies, of_rolls, of_the_log
from tests.verify.failing_logs.table import Forgery, Table

FILE = ROOT / "docs/failing-logs.jsonl"
FORGERIES = {
    name: found
    for module in (of_the_log, of_bodies, of_rolls)
    for name, found in vars(module).items()
    if isinstance(found, Forgery)
}


def make_vector(name, table):
    forgery = FORGERIES[name]
    log, seq, receipts = forgery.forge(table)
    return {
        "name": name,
        "check": forgery.check,
        "seq": seq,
        "reason": forgery.forge.__doc__,
        "needs_rules": forgery.needs_rules,
        "log": log,
        **({"receipts": list(receipts)} if receipts else {}),
    }


if __name__ == "__main__":
    with FILE.open("w", encoding="utf-8", newline="\n") as file:
        for name in FORGERIES:
            print(json.dumps(make_vector(name, Table()), separators=(",", ":")), file=file)
