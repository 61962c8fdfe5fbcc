import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import otviz
from otviz.jobs.budgets import RESERVED_MEGABYTES, SERVER_MEGABYTES, CacheBudget, CacheLimits
from otviz.jobs.cache import estimate_size, memoize

MEGABYTE = 2**20


@dataclass
class Container:
    content: object


def test_estimate_size_counts_each_referenced_object_once():
    array = np.zeros(MEGABYTE, np.uint8)
    value = Container({"view": array[:1], "second view": [array[1:]], "bytes": bytes(MEGABYTE)})
    assert estimate_size(value) == pytest.approx(2 * MEGABYTE, rel=0.01)


@pytest.mark.parametrize(
    ("size", "min_entries", "cached_count"),
    [(1, 0, 8), (MEGABYTE, 0, 3), (5 * MEGABYTE, 0, 0), (5 * MEGABYTE, 2, 2)],
)
def test_memoize_bounds_bytes_and_entry_count(size, min_entries, cached_count):
    computed_keys = []

    @memoize(SimpleNamespace(value=CacheLimits(megabytes=4, max_entries=8, min_entries=min_entries)))
    def compute(key):
        computed_keys.append(key)
        return bytes(size)

    for key in range(20):
        compute(key)
    computed_keys.clear()
    for key in reversed(range(20 - cached_count - 1, 20)):
        assert len(compute(key)) == size
    assert computed_keys == [20 - cached_count - 1]


def test_cache_budgets_fit_the_documented_server():
    assert sum(budget.value.megabytes for budget in CacheBudget) + RESERVED_MEGABYTES <= SERVER_MEGABYTES


def test_no_budget_serves_two_caches():
    source = "".join(path.read_text(encoding="utf-8") for path in Path(otviz.__file__).parent.rglob("*.py"))
    assert set(Counter(re.findall(r"CacheBudget\.([A-Z_]+)", source)).values()) == {1}
