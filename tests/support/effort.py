"""How far the large searches go. `ROLLBOOK_TESTS=full`, as in `.ci/run`, takes them all the way."""

import os

import pytest

FULL = os.environ.get("ROLLBOOK_TESTS") == "full"

in_a_full_run = pytest.mark.skipif(not FULL, reason="It runs with ROLLBOOK_TESTS=full.")
"""For slow tests that show that other tests can fail, or that repeat one at a larger size."""
