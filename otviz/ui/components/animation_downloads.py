"""The download menu's options and rows for an animation."""

from collections.abc import Callable, Mapping
from pathlib import PurePath
from typing import Any

import streamlit as st

from otviz.render import exports
from otviz.render.look import SHAPES, Look
from otviz.render.playlist import Playlist
from otviz.render.primitives import Animation
from otviz.ui.components import download_menu
from otviz.ui.components.download_menu import Download

_DEFAULT_FRAME_TIME = 0.5


def show_animation_downloads(
    load_animation: Callable[[], Animation | Playlist],
    player_settings: Mapping[str, Any],
    *,
    title: str,
    caption: str,
    paused_time: float | None = None,
    file_stem: str = "morph",
) -> None:
    """Call it inside `download_menu.show_menu`. `title` and `caption` are for the offline player."""
    look = _show_look_options().apply_player_settings(player_settings)

    def create_download(label: str, file_name: str, frame: float | None = None) -> Download:
        suffix = PurePath(file_name).suffix

        def create_file() -> bytes:
            return exports.export(load_animation(), suffix, look, frame=frame, title=title, caption=caption)

        return Download(label, file_name, create_file, exports.get_unavailable_reason(suffix))

    clips = (create_download(name, f"{file_stem}.{name.lower()}") for name in ("GIF", "WebP", "MP4"))
    download_menu.show_row("Animation", *clips)
    t = _DEFAULT_FRAME_TIME if paused_time is None else paused_time
    stills = [
        create_download(f"Frame at t = {t:.2f}", "frame.png", t),
        create_download("Strip of stills", "stills.png"),
    ]
    download_menu.show_row("Pictures", *stills)
    vectors = create_download("Frame as SVG", "frame.svg", t), create_download("Strip as SVG", "stills.svg")
    download_menu.show_row("For papers", *vectors)
    download_menu.show_row("Web page", create_download("Offline player", f"{file_stem}.html"))


def _show_look_options() -> Look:
    shape = st.segmented_control(
        "Shape",
        SHAPES,
        default=SHAPES[0],
        required=True,
        format_func=str.capitalize,
        label_visibility="collapsed",
        key="downloads-shape",
        persist_state="session",
    )
    with st.container(horizontal=True, gap="xsmall"):
        has_labels = st.toggle("Labels", True, key="downloads-labels", persist_state="session")
        has_mixture = st.toggle("With the mixture", True, key="downloads-mixture", persist_state="session")
        is_dark = st.toggle("For dark slides", key="downloads-dark", persist_state="session")
    return Look(has_mixture, "dark" if is_dark else "light", shape=shape, labels=has_labels)
