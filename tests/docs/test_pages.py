"""A block tagged `sh`, `python` or `js` is run. Tag one that cannot be `console` or `text`.

Where a page calls the API directly, it may be refused only with an error `code` that it names.
"""

import pytest

from tests.docs.pages import PAGES, ROOT, broken_links, links, name_of, scripts
from tests.docs.runner import run_page


@pytest.mark.parametrize("page", [page for page in PAGES if scripts(page)], ids=name_of)
def test_the_examples_run(page, tmp_path, rollbook_command):
    run_page(page, tmp_path, rollbook_command)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_the_links_resolve(page):
    assert broken_links(page) == []


@pytest.mark.parametrize("folder", ["", "guides", "reference", "operations"])
def test_each_folder_has_an_index_of_all_its_pages(folder):
    index = ROOT / "docs" / folder / "README.md"
    assert {page.name for page in index.parent.glob("*.md")} - set(links(index)) == {index.name}
