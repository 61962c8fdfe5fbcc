import doctest
import importlib
import pkgutil

import otviz.core


def test_core_doctests_pass():
    names = [module.name for module in pkgutil.walk_packages(otviz.core.__path__, "otviz.core.")]
    results = [doctest.testmod(importlib.import_module(name)) for name in names]
    assert sum(result.attempted for result in results) > 0
    assert sum(result.failed for result in results) == 0
