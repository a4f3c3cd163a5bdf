"""`rollbook verify` on 100,000 entries, against their Ed25519 checks alone."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import process_time

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from tests.benchmarks.report import Row, interleaved_medians, report, show_seconds
from tests.support import reference
from tests.support.api import admin_of, make_app
from tests.support.evening import play_evening, play_on
from tests.support.server import ROLLBOOK
from tests.support.stores import MemoryStore

# A child's peak memory starts from its parent's, so a small process stands between.
MEASURING = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stderr=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_maxrss, used.ru_utime + used.ru_stime, file=sys.stderr)
"""


def write_export(path, entries):
    """All three systems in equal parts, with every seed revealed, so that nothing is skipped."""
    gm = play_evening(admin_of(make_app(MemoryStore()))).gm
    play_on(gm, until_seq=entries - 2)
    gm.post("seeds/rotate").expect(201)
    first, *log = gm.export()
    with path.open("w", encoding="utf-8") as file:
        for line in (first, *log):
            print(json.dumps(line, ensure_ascii=False, separators=(",", ":")), file=file)
    key = Ed25519PublicKey.from_public_bytes(reference.unbase64(first["jwks"]["keys"][0]["x"]))
    return key, [(reference.unbase64(each["signature"]), reference.header_of(each)) for each in log]


def at_most_thrice(measure, whole, floor):
    ratio = f"{whole / floor:.2f} ({show_seconds(whole)} against {show_seconds(floor)})"
    return Row(measure, ratio, "at most 3", whole <= 3 * floor)


def main(entries):
    peaks, cpu, floor_cpu = [], [], []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "export.jsonl")
        key, signed = write_export(path, entries)

        def signatures_alone():
            start = process_time()
            for signature, header in signed:
                key.verify(signature, header)
            floor_cpu.append(process_time() - start)

        def verify():
            command = [sys.executable, "-c", MEASURING, ROLLBOOK, "verify", "--json", path]
            done = subprocess.run(command, check=True, capture_output=True)
            found = json.loads(done.stdout)
            assert (found["entries"], list(found["unchecked"])) == (entries, ["signer"])
            assert found["explanations"]["count"] == 0
            largest, seconds = map(float, done.stderr.split())
            peaks.append(largest / (2**20 if sys.platform == "darwin" else 2**10))
            cpu.append(seconds)

        floor, whole = interleaved_medians(signatures_alone, verify, rounds=3)
        size = path.stat().st_size / 2**20

    rows = [
        at_most_thrice("time, against the Ed25519 checks alone", whole, floor),
        at_most_thrice("CPU, against theirs", median(cpu), median(floor_cpu)),
        Row(
            "peak memory",
            f"{max(peaks):.0f} MB",
            "at most 150 MB",
            max(peaks) <= 150,
        ),
    ]
    report({f"rollbook verify, {entries:,} entries, {size:.0f} MB": rows})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=100_000)
    main(parser.parse_args().entries)
