"""Shows the figures of the Colors page with their download menu."""

from functools import partial
from pathlib import PurePath
from typing import Any

from otviz.io import color_images
from otviz.io.recoloring import encode_cube
from otviz.render import exports
from otviz.render.animation.color_animation import create_picture_animation
from otviz.render.look import Look
from otviz.ui.components import download_menu, layout
from otviz.ui.components.download_menu import Download
from otviz.ui.components.figures import show_figures
from otviz.ui.features.colors.definition import COLORS_PAGE, FIGURE_NAME, ColorsModel, RecoloringFigure
from otviz.ui.features.colors.inputs import load_full_image
from otviz.ui.state.store import ModelState

_IMAGE_FORMATS = {"PNG": ".png", "JPEG": ".jpg"}
_CLIP_FORMATS = {"GIF": ".gif", "WebP": ".webp", "MP4": ".mp4"}


def show_recoloring(state: ModelState[ColorsModel]) -> None:
    def store_settings(settings: dict[str, Any]) -> None:
        state["strength"], state["player"] = settings["strength"], {"view": settings["view"]}

    figures = COLORS_PAGE.build_live_figures(state)
    show_figures(state, figures, {FIGURE_NAME: {"settings": store_settings}})
    player = next((figure for figure in figures if isinstance(figure, RecoloringFigure)), None)
    with download_menu.show_menu(is_ready=player is not None):
        if player:
            _show_downloads(player, state.model)


def _show_downloads(player: RecoloringFigure, model: ColorsModel) -> None:
    transfer, shape = player.recoloring.transfer, player.source.shape
    name = model.source["upload"]["name"] if "upload" in model.source else model.source["preset"]
    stem = f"{PurePath(name).stem}-recolored"

    def encode_image(suffix: str) -> bytes:
        image = transfer.recolor_image(load_full_image(model.source), model.strength)
        return color_images.encode_color_image(image, suffix)

    def encode_clip(suffix: str) -> bytes:
        animation = create_picture_animation(player.source.preview, transfer, model.strength)
        return exports.export(animation, suffix, Look(mixture=False, labels=False))

    layout.show_note(f"At {model.strength:.0%} strength. The picture has {shape[1]:,} × {shape[0]:,} pixels.")
    images = (
        Download(
            label,
            stem + suffix,
            partial(encode_image, suffix),
            color_images.get_unavailable_reason(suffix, shape),
        )
        for label, suffix in _IMAGE_FORMATS.items()
    )
    download_menu.show_row("Picture", *images)
    download_menu.show_row(
        "Table",
        Download(
            "3D LUT (.cube)", f"{stem}.cube", lambda: encode_cube(transfer.create_table(model.strength))
        ),
    )
    clips = (
        Download(label, stem + suffix, partial(encode_clip, suffix), exports.get_unavailable_reason(suffix))
        for label, suffix in _CLIP_FORMATS.items()
    )
    download_menu.show_row("Animation", *clips)
    look = Look().apply_player_settings(model.player)
    export_clouds = partial(exports.export, player.recoloring.palette_animation, look=look)
    download_menu.show_row(
        "Palettes",
        Download("Animation", "palettes.gif", partial(export_clouds, ".gif")),
        Download("Strip of stills", "palettes.png", partial(export_clouds, ".png")),
    )
