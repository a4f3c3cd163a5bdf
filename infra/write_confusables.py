"""Writes `review/confusables.py` from Unicode's confusables.txt, whose path is the argument.

That file is at https://www.unicode.org/Public/security/latest/confusables.txt.
"""

import re
import sys
import unicodedata
from collections import defaultdict
from pathlib import Path

FILE = Path(__file__).parents[1] / "functions/rollbook/review/confusables.py"
LAST_CYRILLIC = "\u052f"
PER_LINE = 12

HEADING = '''"""Characters that can pass for Latin, Greek or Cyrillic letters, or for digits.

Written by infra/write_confusables.py from version {version} of the data of Unicode Technical
Standard 39. That is copyright Unicode, Inc., under https://www.unicode.org/license.txt.
"""

# fmt: off
LOOKS_LIKE = {{
'''


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text)))


def _table(text: str) -> dict[str, list[str]]:
    """Less what normalising a name does anyway."""
    table = defaultdict(list)
    for source, target in re.findall(r"^(\w+) ;\t([\w ]+) ;", text, re.MULTILINE):
        letters = _letters("".join(chr(int(point, 16)) for point in target.split()))
        if letters and max(letters) <= LAST_CYRILLIC and letters != _letters(chr(int(source, 16))):
            table[letters].append(source)
    return table


def _row(letters: str, points: list[str]) -> str:
    lines = [" ".join(points[at : at + PER_LINE]) for at in range(0, len(points), PER_LINE)]
    name = letters.encode("unicode_escape").decode()
    return f'    "{name}": "' + ' "\n        "'.join(lines) + '",\n'


def main() -> None:
    text = Path(sys.argv[1]).read_text(encoding="utf-8-sig")
    (version,) = re.findall(r"^# Version: (\S+)", text, re.MULTILINE)
    rows = (_row(letters, sorted(points)) for letters, points in sorted(_table(text).items()))
    ending = '}\n"""By the letters imitated, code points in hex."""\n'
    FILE.write_bytes("".join([HEADING.format(version=version), *rows, ending]).encode())
    print(f"Wrote {FILE.name}")


if __name__ == "__main__":
    main()
