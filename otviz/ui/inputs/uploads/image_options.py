"""The widgets for the options that convert an image to mass."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import streamlit as st

from otviz import Grid, InputError
from otviz.io import ImageFile, TableFile
from otviz.io.reading import FIXED_ANSWERS
from otviz.render.static_image import render_static_image
from otviz.ui.components import layout
from otviz.ui.inputs import LoadedInput
from otviz.ui.inputs.files import open_upload
from otviz.ui.inputs.schema import Upload
from otviz.ui.inputs.uploads.parsing_options import show_parsing_options
from otviz.ui.inputs.uploads.widgets import SetOptions, create_option_setter, show_selectbox
from otviz.ui.state import bindings

_MASS_FROM_CHOICES = {
    "Automatic": "auto",
    "Light parts": "light",
    "Dark parts": "dark",
    "Opaque parts": "opacity",
}
_BACKGROUND_CHOICES = {
    "Automatic": "auto",
    "Remove it, as from a drawing": "remove",
    "Keep it, as in a photo": "keep",
}


def show_image_options(
    key: str,
    upload: Upload,
    set_options: SetOptions,
    loaded: LoadedInput[Grid] | None,
    *,
    has_page_choice: bool = True,
    show_unit_input: Callable[[], object] | None = None,
) -> None:
    """`loaded` is what `upload` reads as, for the preview, or None if it is unreadable."""
    file, options = open_upload(upload), upload["options"]
    preview_column, options_column = st.columns((2, 3))
    with preview_column:
        if loaded:
            st.image(render_static_image(loaded.distribution, mass_only=True), "The mass", width="stretch")
        if (isinstance(file, ImageFile) and file.has_negatives) or options.get("negative"):
            on_change = create_option_setter(options, set_options, "negative")
            show_selectbox(
                f"{key}-negative",
                "Negative values",
                FIXED_ANSWERS["negative"],
                options.get("negative"),
                on_change,
            )
        if has_page_choice:
            show_page_options(key, upload, set_options)
        pixel_size = bindings.bind_value(
            f"{key}-pixel-size",
            options.get("pixel_size"),
            create_option_setter(options, set_options, "pixel_size"),
        )
        st.number_input("Pixel size", 0.0, None, None, format="%g", placeholder="1 pixel", **pixel_size)
        if show_unit_input:
            show_unit_input()
        if isinstance(file, ImageFile) and file.calibration:
            layout.show_note(f"The file says {file.calibration}.")
    with options_column:
        on_change = create_option_setter(options, set_options, "mass_from")
        show_selectbox(
            f"{key}-mass", "Mass comes from", _MASS_FROM_CHOICES, options.get("mass_from", "auto"), on_change
        )
        on_change = create_option_setter(options, set_options, "background")
        show_selectbox(
            f"{key}-background",
            "Background",
            _BACKGROUND_CHOICES,
            options.get("background", "auto"),
            on_change,
        )
        threshold = bindings.bind_value(
            f"{key}-threshold",
            round(100 * (options.get("threshold") or 0)),
            lambda percent: set_options(options | {"threshold": percent / 100 or None}),
        )
        st.slider("No mass below this share of the peak", 0, 100, format="%d%%", **threshold)
        if options.get("crop"):
            st.button(
                "Remove the crop", key=f"{key}-uncrop", on_click=set_options, args=(options | {"crop": None},)
            )
    if isinstance(file, TableFile):
        show_parsing_options(key, options, set_options, file)


def has_several_pages(upload: Upload) -> bool:
    with suppress(InputError):
        file = open_upload(upload)
        return len(file.sheets) > 1 or (isinstance(file, ImageFile) and file.page_count > 1)
    return False


def show_page_options(
    key: str, upload: Upload, set_options: SetOptions, _loaded: LoadedInput[Any] | None = None
) -> None:
    """The widgets that select one image of a file that holds several."""
    file, options = open_upload(upload), upload["options"]
    if len(file.sheets) > 1:
        sheets = {name: name for name in file.sheets}
        on_change = create_option_setter(options | {"page": None}, set_options, "sheet")
        show_selectbox(f"{key}-sheet", "Sheet or array", sheets, options.get("sheet"), on_change)
    if isinstance(file, ImageFile) and (file.page_count > 1 or file.sheets):
        page_number = options.get("page") or 1
        page_number = page_number if file.sheets else min(page_number, file.page_count)
        page = bindings.bind_value(
            f"{key}-page", page_number, create_option_setter(options, set_options, "page")
        )
        if file.sheets:  # `page_count` describes only the first array.
            st.number_input("Page", 1, **page)
        else:
            st.number_input(f"Page, of {file.page_count:,}", 1, file.page_count, **page)
