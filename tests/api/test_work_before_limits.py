"""Input is read before the token is checked, so what is too long is refused before any work."""

import operator
import sys
import unicodedata
from typing import Annotated
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import Field, TypeAdapter

from rollbook.inputs import fields
from rollbook.rules import registry
from tests.support.cast import ATTACK, FROLON, KARL

# Out of order, so that normalising has to sort them.
ACCENTS = "a" + "\N{COMBINING ACUTE ACCENT}" * 5_000 + "\N{COMBINING DOT BELOW}" * 5_000


@pytest.fixture
def normalised(gm, monkeypatch):
    texts, tidy = [], fields.tidy
    monkeypatch.setattr(fields, "tidy", lambda text: tidy(texts.append(text) or text))
    return texts


@pytest.mark.parametrize(
    ("path", "body", "pointer"),
    [
        ("rolls", FROLON | {"label": ACCENTS}, "/label"),
        ("rolls", FROLON | {"tags": [ACCENTS]}, "/tags/0"),
        ("rolls", FROLON | {"stakes": {"success": ACCENTS}}, "/stakes/success"),
        ("rolls", FROLON | {"modifiers": [{"dice": 1, "reason": ACCENTS}]}, "/modifiers/0/reason"),
        ("odds", ATTACK | {"attacker": KARL | {"name": ACCENTS}}, "/attacker/name"),
        ("odds", {"system": "notation", "actor": "Ana", "expression": ACCENTS}, "/expression"),
        ("entries/1/void", {"reason": ACCENTS}, "/reason"),
        ("keys", {"name": ACCENTS, "role": "gm"}, "/name"),
        ("/v1/campaigns", {"name": "Rheged", "id": ACCENTS}, "/id"),
        (f"rolls?actor={quote(ACCENTS)}", None, "/actor"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_text_is_refused_by_its_length_before_it_is_normalised(
    admin, normalised, path, body, pointer
):
    (error,) = admin.send("POST" if body else "GET", path, body).expect(422)["errors"]
    assert (error["pointer"], "is longer than the limit" in error["detail"]) == (pointer, True)
    assert ACCENTS not in normalised


def test_text_that_only_normalising_brings_within_its_limit_is_still_taken(gm, normalised):
    def parts(character):
        return unicodedata.normalize("NFD", character)

    composed = (
        it for it in map(chr, range(sys.maxunicode + 1)) if unicodedata.is_normalized("NFC", it)
    )
    label = max(composed, key=lambda it: len(parts(it))) * 200
    sent = " " * 5_000 + parts(label)
    assert gm.roll(FROLON | {"label": sent})["body"]["request"]["label"] == label
    assert parts(label) in normalised
    gm.post("rolls", FROLON | {"label": sent + "a"}).expect(422)


def test_text_not_far_over_its_limit_is_not_normalised_either(gm, normalised):
    for accents in ("\N{COMBINING ACUTE ACCENT}" * 300, "\N{TIBETAN VOWEL SIGN II}" * 201):
        gm.post("rolls", FROLON | {"label": accents}).expect(422)
        assert accents not in normalised


# Letters with up to three accents, accents that reorder or split, and Korean letters that join.
pieces = st.sampled_from(
    [
        "\u03b1\u0313\u0300\u0345",
        "\u1100\u1161\u11a8",
        *"a\u03b1\u0301\u0323\u0344\u0345\u0f73\u1161",
    ]
)
runs = st.lists(st.builds(operator.mul, pieces, st.integers(1, 60)), min_size=1, max_size=8)


@given(runs.map("".join))
def test_whatever_fits_once_it_is_normalised_is_taken(text):
    expected = unicodedata.normalize("NFC", text)
    just_fits = TypeAdapter(Annotated[str, Field(max_length=len(expected)), fields.AS_TEXT])
    assert just_fits.validate_python(text) == expected


def test_a_misspelt_system_is_looked_for_among_few_fields(gm, monkeypatch):
    compared = []
    monkeypatch.setattr(registry, "nearest", lambda name, known: compared.append(name))
    gm.post("rolls", {f"f{number}": 1 for number in range(5_000)}).expect(422)
    assert 0 < len(compared) <= 20
