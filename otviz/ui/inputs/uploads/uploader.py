"""A file uploader that empties itself without losing a file that is still being sent.

Only a new widget key empties an uploader, and the browser drops the uploads of a widget that leaves the
page. So each key is one *generation*, and the previous generations stay mounted but hidden. A generation
delivers to the queue that it was created for, so a file belongs to the document in which it was chosen.
"""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit.typing import UploadedFile

from otviz.io.formats import detect_image_format
from otviz.ui import streamlit_compat
from otviz.ui.inputs import Input
from otviz.ui.state.store import PageState, get_workspace

MOUNTED_GENERATION_COUNT = 5
HIDDEN_LABEL = "Earlier upload"
"""`web/upload.css` selects the previous generations by this label."""

streamlit_compat.install_patches()


@dataclass(eq=False)
class _Generation:
    number: int
    owner: tuple[str, str]
    """The id of a document, and the key of an input in it."""
    queue: list[Any]
    received_ids: set[str] = field(default_factory=set)


def create_input(name: str, data: bytes) -> Input:
    """`auto_mode` lets a photograph open as pixels. Uploads that were stored without it open as mass."""
    flags = {"auto_mode": True} if detect_image_format(data) else {}
    return {"upload": {"name": name, "data": data, "options": {}, **flags}}


def receive_files(key: str, state: PageState, name: str, queue: list[Any], *, multiple: bool = False) -> None:
    """Append arrived files to their queues. `queue` is that of `name` in the open document."""
    with streamlit_compat.run_atomically():
        generations, owner = (
            _get_generations(key),
            (get_workspace().get_document(state.page).id, state.format_key(name)),
        )
        for generation in list(generations):
            if generation.owner == owner:  # Work that the browser restores is a new object with the same id.
                generation.queue = queue
            files = take_files(f"{key}-{generation.number}", generation.received_ids)
            generation.queue.extend(files)
            if files and not multiple:
                # A slow upload must not replace one that was chosen after it.
                for earlier in generations[: generations.index(generation)]:
                    if earlier.owner == generation.owner:
                        generations.remove(earlier)
        if not generations or generations[-1].received_ids or generations[-1].owner != owner:
            generations.append(_Generation(generations[-1].number + 1 if generations else 0, owner, queue))
        newest = generations[-1].number
        generations[:] = [
            generation for generation in generations if generation.number > newest - MOUNTED_GENERATION_COUNT
        ]


def show_uploader(key: str, label: str, *, multiple: bool = False) -> None:
    """Call `receive_files` earlier in the same run."""
    generations = _get_generations(key)
    # A widget that moves to another index can be unmounted between two of the server's messages.
    by_index = {generation.number % MOUNTED_GENERATION_COUNT: generation for generation in generations}
    for index in range(MOUNTED_GENERATION_COUNT):
        if (generation := by_index.get(index)) is None:
            st.empty()
            continue
        st.file_uploader(
            label if generation is generations[-1] else HIDDEN_LABEL,
            key=f"{key}-{generation.number}",
            accept_multiple_files=multiple,
            label_visibility="collapsed",
        )


def take_files(widget_key: str, received_ids: set[str]) -> list[Input]:
    """The widget's files that are not in `received_ids`, to which they are added."""
    value = st.session_state.get(widget_key)
    files = [
        file
        for file in (value if isinstance(value, list) else [value])
        if isinstance(file, UploadedFile) and file.file_id not in received_ids
    ]
    received_ids.update(file.file_id for file in files)
    for file in files:
        streamlit_compat.release_uploaded_file(file.file_id)
    return [create_input(file.name, file.getvalue()) for file in files]


def _get_generations(key: str) -> list[_Generation]:
    generations: list[_Generation] = st.session_state.setdefault(f"{key}-generations", [])
    return generations
