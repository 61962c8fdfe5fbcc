import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers

from tests.prerequisites import ROOT, require_program

# `--quick` omits these, which start browsers, servers or installations, or run every page many times.
SLOW_PATHS = {ROOT / "tests" / name for name in ("browser", "compatibility", "packaging")} | {
    path for path in (ROOT / "tests" / "pages").rglob("test_*.py") if path.name != "test_morph_pages.py"
}

settings.register_profile("otviz", derandomize=True, deadline=None, max_examples=40, database=None)
settings.register_profile("explore", settings.get_profile("otviz"), derandomize=False, max_examples=400)
settings.load_profile("otviz")
# Hypothesis mixes the literals of every imported local module into its examples, and has no setting
# against it. The examples would then depend on which tests have run before.
providers.is_local_module_file = lambda _path: False


def pytest_addoption(parser):
    parser.addoption(
        "--quick",
        action="store_true",
        help="omit slow files and property tests, and run one case of each parametrized test",
    )


def pytest_ignore_collect(collection_path, config):
    return True if config.getoption("quick") and collection_path in SLOW_PATHS else None


@pytest.hookimpl(trylast=True)  # After Hypothesis has added its marker.
def pytest_collection_modifyitems(config, items):
    if not config.getoption("quick"):
        return
    first_cases = {}
    for item in items:
        if not item.get_closest_marker("hypothesis"):
            first_cases.setdefault(item.nodeid.partition("[")[0], item)
    selected = list(first_cases.values())
    config.hook.pytest_deselected(items=list(set(items) - set(selected)))
    items[:] = selected


@pytest.fixture
def node():
    """The path of the Node.js executable."""
    return require_program("node")
