from importlib.metadata import version

import otviz


def test_version_matches_package_metadata():
    assert otviz.__version__ == version("otviz")
    assert not hasattr(otviz, "undefined_name")
