from importlib import import_module

import pytest

from docs.markdown import filled, table


@pytest.mark.parametrize("script", ["make_games", "make_odds"])
def test_what_is_generated_is_current(script):
    pages = import_module(f"docs.{script}").pages()
    assert pages
    assert {path: path.read_text("utf-8") for path in pages} == pages, "run `make docs`"


def test_a_section_replaces_all_that_is_between_its_marks(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("Before\n<!-- dice -->\nstale\n<!-- end -->\nAfter\n")
    assert filled(page, {"dice": table(["Form"], [["a|b"]])}) == (
        "Before\n<!-- dice -->\n\n| Form |\n| --- |\n| a\\|b |\n\n<!-- end -->\nAfter\n"
    )
    with pytest.raises(LookupError, match="cards"):
        filled(page, {"cards": ""})
