import pytest

from tests.compatibility import observe


@pytest.fixture
def run_page():
    """`run_page("line.py", "1d", p=1)` restores those values and runs the page until it is final."""
    return lambda _script_name, page, **values: observe.run_page(page, values)
