"""Scenes and decks as files: a ZIP of `deck.json` and the drawings and uploads that it names.

The format is released: docs/workshop.md describes it, and every later version must read it.
"""

import hashlib
import io
import json
import math
import zipfile
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from otviz.core.errors import InputError
from otviz.io.markdown import escape_markdown, is_plain_text

VERSION = 2
TEXT_PAGE_NAME = "text"
MAX_DECK_MB = 120
MAX_TEXT_MB = 8
_MAX_DEPTH = 16
_MAX_FILE_COUNT = 5000
_FORMAT = "otviz-deck"
_SCHEMA = json.loads(Path(__file__).with_name("deck.schema.json").read_bytes())
MAX_SCENE_COUNT: int = _SCHEMA["properties"]["scenes"]["maxItems"]
PAGE_NAMES: tuple[str, ...] = tuple(_SCHEMA["$defs"]["scene"]["properties"]["page"]["enum"])
MAX_TEXT_LENGTHS: dict[str, int] = {
    name: _SCHEMA["$defs"]["scene"]["properties"][name]["maxLength"] for name in ("title", "caption", "notes")
}
_VERSION_1_TEXT_LENGTHS: dict[str, int] = {
    name: _SCHEMA["$defs"]["version1Scene"]["properties"][name]["maxLength"] for name in MAX_TEXT_LENGTHS
}


@dataclass(frozen=True)
class Scene:
    """One page with its state.

    Attributes
    ----------
    page : str
        One of `PAGE_NAMES`. A scene of the page "text" shows only its title and caption.
    values : dict
        The page's state: JSON values and bytes.
    title, caption : str
        Shown to the audience. Markdown, with LaTeX between dollar signs.
    notes : str
        Shown to the presenter, likewise.
    section : int
        The index of the lesson section to show.
    """

    page: str
    values: dict[str, Any] = field(default_factory=dict)
    title: str = ""
    caption: str = ""
    notes: str = ""
    section: int = 0


@dataclass(frozen=True)
class Deck:
    """A sequence of scenes.

    Attributes
    ----------
    scenes : tuple of Scene
    title : str
    """

    scenes: tuple[Scene, ...] = ()
    title: str = ""


def compute_file_name(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def serialize_deck(
    deck: Deck, get_file_name: Callable[[bytes], str] = compute_file_name, limit_mb: float = MAX_DECK_MB
) -> tuple[bytes, dict[str, bytes]]:
    """Return `deck.json` and its files by name. Raise `InputError` if `deserialize_deck` would on size."""
    if len(deck.scenes) > MAX_SCENE_COUNT:
        raise InputError(f"A deck holds at most {MAX_SCENE_COUNT} scenes. Delete one, or start another deck.")
    files: dict[str, bytes] = {}

    @cache  # Each page of a multi-page upload refers to the same bytes.
    def create_file_reference(data: bytes) -> dict[str, str]:
        files[name := get_file_name(data)] = data
        return {"$file": name}

    scenes = [_serialize_scene(scene) for scene in deck.scenes]
    version = 1 if _fits_version_1(deck) else VERSION
    document = {"format": _FORMAT, "version": version, "title": deck.title, "scenes": scenes}
    text = json.dumps(document, default=create_file_reference, allow_nan=False, sort_keys=True).encode()
    _check_size(len(text), [len(data) for data in files.values()], limit_mb)
    return text, files


def deserialize_deck(text: bytes, files: Mapping[str, bytes], limit_mb: float = MAX_DECK_MB) -> Deck:
    """Validate the untrusted `text` of `deck.json`, and invert `serialize_deck`."""
    _check_size(len(text), [len(data) for data in files.values()], limit_mb)
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise _create_damage_error("its list of scenes is not JSON") from error
    if not isinstance(document, dict) or document.get("format") != _FORMAT:
        raise _create_format_error()
    if isinstance(version := document.get("version"), int) and version > VERSION:
        raise InputError("This deck was saved by a newer otviz. Update otviz to open it.")
    if isinstance(scene_list := document.get("scenes"), list) and len(scene_list) > MAX_SCENE_COUNT:
        raise _create_damage_error(
            f"it has {len(scene_list):,} scenes, and the format's maxItems is {MAX_SCENE_COUNT}"
        )
    resolved = resolve_file_references(document, files)
    # The first violation is enough, and listing all of them takes seconds in a large damaged deck.
    if violation := next(_get_validator().iter_errors(document), None):
        raise _create_damage_error(f"{violation.json_path[:80]} breaks the rule “{violation.validator}”")
    scenes = map(_deserialize_scene, resolved["scenes"])
    return Deck(tuple(map(escape_scene_texts, scenes) if version == 1 else scenes), resolved.get("title", ""))


def escape_scene_texts(scene: Scene) -> Scene:
    """Convert the texts of `scene` from plain text to Markdown that reads the same."""
    texts: dict[str, Any] = {name: escape_markdown(getattr(scene, name)) for name in MAX_TEXT_LENGTHS}
    return replace(scene, **texts)


def _fits_version_1(deck: Deck) -> bool:
    """Such a deck is written as version 1, so that its digest, which bookmarks hold, stays the same."""
    return len(deck.title) <= _VERSION_1_TEXT_LENGTHS["title"] and all(
        scene.page != TEXT_PAGE_NAME
        and len(text := getattr(scene, name)) <= max_length
        and is_plain_text(text)
        for scene in deck.scenes
        for name, max_length in _VERSION_1_TEXT_LENGTHS.items()
    )


def _serialize_scene(scene: Scene) -> dict[str, Any]:
    """The keys belong to the file format, and do not follow the attribute names."""
    return {
        "page": scene.page,
        "values": scene.values,
        "title": scene.title,
        "caption": scene.caption,
        "notes": scene.notes,
        "section": scene.section,
    }


def _deserialize_scene(entry: dict[str, Any]) -> Scene:
    if not isinstance(entry["values"], dict):  # The schema accepts a file reference as an object.
        raise _create_damage_error("a scene has no values")
    return Scene(
        page=entry["page"],
        values=entry["values"],
        title=entry.get("title", ""),
        caption=entry.get("caption", ""),
        notes=entry.get("notes", ""),
        section=int(entry.get("section", 0)),
    )


def resolve_file_references(value: Any, files: Mapping[str, bytes], depth: int = 0) -> Any:
    """Replace each `{"$file": name}` in the parsed JSON `value` by `files[name]`, and validate the rest."""
    if depth > _MAX_DEPTH:
        raise _create_damage_error("its values are nested too deeply")
    if isinstance(value, list):
        return [resolve_file_references(item, files, depth + 1) for item in value]
    if isinstance(value, dict):
        if not any(name.startswith("$") for name in value):
            return {
                resolve_file_references(name, files): resolve_file_references(item, files, depth + 1)
                for name, item in value.items()
            }
        if len(value) > 1 or str(value.get("$file")) not in files:
            raise _create_damage_error("a drawing or upload is missing")
        return files[str(value["$file"])]
    if isinstance(value, str):
        return value.encode(errors="replace").decode()  # JSON can encode a lone surrogate.
    if isinstance(value, int | float) and not -math.inf < value < math.inf:
        raise _create_damage_error("a number is not finite")
    return value


def deck_bytes(deck: Deck) -> bytes:
    """Encode a deck as an .otviz file.

    Parameters
    ----------
    deck : Deck

    Returns
    -------
    bytes
        A ZIP file. Equal decks give equal bytes.

    Raises
    ------
    InputError
        If `deck` exceeds a limit of `read_deck`.
    """
    text, files = serialize_deck(deck)
    members = {"deck.json": text} | {f"files/{name}": data for name, data in files.items()}
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def read_deck(source: Path | bytes, limit_mb: float = MAX_DECK_MB) -> Deck:
    """Read an .otviz file. Nothing is written to disk, and sizes are checked before decompression.

    Parameters
    ----------
    source : Path or bytes
    limit_mb : float, optional
        The maximum uncompressed size.

    Returns
    -------
    Deck

    Raises
    ------
    InputError
        If the file is damaged, too large, or of a newer version.
    """
    try:
        with zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source) as archive:
            if "deck.json" not in archive.namelist():
                raise _create_format_error()
            document_info = archive.getinfo("deck.json")
            members = [info for info in archive.infolist() if info.filename.startswith("files/")]
            _check_size(document_info.file_size, [info.file_size for info in members], limit_mb)
            text = _read_member(archive, document_info)
            files = {info.filename.removeprefix("files/"): _read_member(archive, info) for info in members}
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError) as error:
        raise InputError("This file is damaged, or is not an otviz deck. Open another copy.") from error
    except OSError as error:
        raise InputError(f"The deck cannot be read: {error.strerror or 'it is damaged'}.") from error
    return deserialize_deck(text, files)


def _read_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise _create_damage_error("it is packed in an unknown way")  # zipfile cannot bound the other methods
    with archive.open(info) as member:
        return member.read(info.file_size + 1)


def _check_size(text_size: int, file_sizes: list[int], limit_mb: float) -> None:
    if text_size + sum(file_sizes) > limit_mb * 2**20:
        raise InputError(f"Drawings and uploads are limited to {limit_mb:g} MB. Use smaller files.")
    if len(file_sizes) > _MAX_FILE_COUNT:
        raise InputError(f"Drawings and uploads are limited to {_MAX_FILE_COUNT:,} files. Split the deck.")
    if text_size > MAX_TEXT_MB * 2**20:
        raise InputError(f"Settings, points and notes are limited to {MAX_TEXT_MB} MB. Split the deck.")


@cache
def _get_validator() -> Any:
    from jsonschema import Draft202012Validator  # The first page needs no deck.

    return Draft202012Validator(_SCHEMA)


def _create_damage_error(reason: str) -> InputError:
    return InputError(f"This deck is damaged: {reason}. Open another copy.")


def _create_format_error() -> InputError:
    return InputError("This file is not an otviz deck. Decks are saved as .otviz files.")
