"""The settings that the launcher passes to Streamlit. No server starts."""

import os

import pytest
from streamlit.web import cli

from otviz.cli import launch, main


@pytest.fixture
def get_settings(monkeypatch):
    monkeypatch.setattr(os, "environ", {"OTVIZ_ROOM": "network", "OTVIZ_DECK": "left over"})
    monkeypatch.setattr(launch, "_announce_server", lambda *_: None)

    def run_command(*arguments):
        flags = []
        monkeypatch.setattr(cli, "main", lambda words, **_: flags.extend(words[2:]))
        main(list(arguments))
        return dict(flag[2:].split("=") for flag in flags) | os.environ

    return run_command


def test_only_share_flag_binds_all_interfaces(get_settings):
    alone, shared = get_settings(), get_settings("--share")
    assert (alone["server.address"], alone["OTVIZ_ROOM"], alone["OTVIZ_DECK"]) == ("127.0.0.1", "", "")
    assert (shared["server.address"], shared["OTVIZ_ROOM"]) == ("0.0.0.0", "network")
    assert (shared["browser.serverAddress"], shared["browser.gatherUsageStats"]) == ("localhost", "false")
    assert alone["OTVIZ_PRESENTER_KEY"] != shared["OTVIZ_PRESENTER_KEY"]
    assert len(shared["OTVIZ_PRESENTER_KEY"]) >= 32


@pytest.mark.parametrize("line", ["intro --share --port 9000", "--port 9000 intro --share"])
def test_options_are_accepted_before_and_after_deck(get_settings, line):
    settings = get_settings(*line.split())
    assert (settings["OTVIZ_DECK"], settings["OTVIZ_ROOM"], settings["server.port"]) == (
        "intro",
        "network",
        "9000",
    )


def test_missing_or_damaged_deck_exits_with_error(get_settings, tmp_path, capsys):
    (tmp_path / "damaged").write_text("{")
    for name in ("missing", "damaged"):
        with pytest.raises(SystemExit):
            get_settings(str(tmp_path / name))
        assert "deck" in capsys.readouterr().err
