from importlib import import_module

import pytest

from docs.markdown import DOCS, filled, table


@pytest.mark.parametrize("script", [script.stem for script in sorted(DOCS.glob("make_*.py"))])
def test_what_is_generated_is_current(script):
    pages = import_module(f"docs.{script}").pages()
    assert pages
    stale = [path.name for path, text in pages.items() if path.read_text("utf-8") != text]
    assert stale == [], "run `make docs`"


def test_a_section_replaces_all_that_is_between_its_marks(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("Before\n<!-- dice -->\nstale\n<!-- end -->\nAfter\n")
    assert filled(page, {"dice": table(["Form"], [["a|b"]])}) == (
        "Before\n<!-- dice -->\n\n| Form |\n| --- |\n| a\\|b |\n\n<!-- end -->\nAfter\n"
    )
    with pytest.raises(LookupError, match="cards"):
        filled(page, {"cards": ""})
