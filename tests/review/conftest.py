import pytest

from tests.review.table import Table


@pytest.fixture
def table():
    return Table()
