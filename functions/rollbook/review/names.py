"""How names look, as opposed to how they are spelt."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise

from rollbook.review.confusables import LOOKS_LIKE

MAX_QUOTED = 60

_LETTERS = {
    int(point, 16): letters for letters, points in LOOKS_LIKE.items() for point in points.split()
}
# Letters and marks that draw nothing: fillers, inherent vowels and variation selectors.
_BLANK = "\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef"
# Other scripts' marks are kept: they are vowels, and make another name.
_ACCENTS = "\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe20-\ufe2f"
_IS_BLANK = re.compile(f"[{_BLANK}]")
_IGNORED = re.compile(f"[{_BLANK}{_ACCENTS}]")
_SHOWN_BACKWARDS = re.compile("\N{RIGHT-TO-LEFT OVERRIDE}([^\N{POP DIRECTIONAL FORMATTING}]*)")


@lru_cache(maxsize=4096)
def likeness(name: str) -> str:
    """What names share if they differ only in case, accents, spacing, punctuation or lookalikes."""
    shown = _SHOWN_BACKWARDS.sub(lambda run: run[1][::-1], name)
    # A letter may pass for another in one case and not in the other, so both are tried.
    letters = _letters_of(_as_imitated(_as_imitated(shown).casefold())).casefold()
    # A capital I is in the table as an l, and its small letter must go the same way.
    return letters.replace("i", "l") or name


def likenesses(name: str) -> set[str]:
    """A symbol such as `|` may stand for a letter, or be there for decoration."""
    return {likeness(name), likeness(_letters_of(name) or name)}


def _as_imitated(text: str) -> str:
    return unicodedata.normalize("NFKD", text.translate(_LETTERS)).translate(_LETTERS)


def _letters_of(text: str) -> str:
    kept = (each for each in text if unicodedata.category(each)[0] in "LMN")
    return _IGNORED.sub("", "".join(kept))


def oddness(name: str) -> tuple[int, int]:
    """Of two names that look alike, the imitation has more that is unseen, or else out of place."""
    scripts = {unicodedata.name(each, "?").split()[0] for each in name if each.isalpha()}
    others = sum(not (each.isalpha() and unicodedata.is_normalized("NFKC", each)) for each in name)
    inner_capitals = sum(one.islower() and two.isupper() for one, two in pairwise(name))
    return sum(map(_is_unseen, name)), len(scripts) + others + inner_capitals


def _is_unseen(character: str) -> bool:
    return not character.isprintable() or bool(_IS_BLANK.match(character))


def quoted(text: str) -> str:
    """For a sentence: cut short, and with whatever cannot be seen spelt out."""
    shown = "".join(
        f"<{code_point(it)}>" if _is_unseen(it) else it for it in text[: MAX_QUOTED + 1]
    )
    return f'"{shown}"' if len(shown) <= MAX_QUOTED else f'"{shown[:MAX_QUOTED]}..."'


def code_point(character: str) -> str:
    return f"U+{ord(character):04X}"
