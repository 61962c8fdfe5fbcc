"""Write output files atomically and never over an input; write messages to standard error."""

import io
import os
import secrets
import stat
import sys
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

import click

from otviz.core.errors import InputError

OUTPUT_PATH = click.Path(dir_okay=False, path_type=Path)


def validate_output_path(path: Path, suffixes: Collection[str], inputs: Iterable[Path]) -> str:
    """Return the suffix of `path`. Raise `InputError` if it is not in `suffixes` or cannot be the output."""
    suffix = path.suffix.lower()
    if suffix not in suffixes:
        raise InputError(f"Cannot write {str(path)!r}. End its name in {' or '.join(suffixes)}.")
    if not path.parent.is_dir():
        raise InputError(f"There is no directory {str(path.parent)!r}. Make it, or choose another.")
    if path.exists() and any(file.exists() and path.samefile(file) for file in inputs):
        raise InputError(f"{str(path)!r} is one of the inputs. Choose another name for the output.")
    return suffix


def write_output(path: Path, data: bytes) -> None:
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # A pipe or a device must not be replaced.
        else:
            _replace_file(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise InputError(f"Cannot write {str(path)!r}: {error.strerror}.") from error


def _replace_file(path: Path, data: bytes) -> None:
    """Replace `path` atomically. The new file is private until it has the old one's owner and mode."""
    previous = path.stat() if path.exists() else None
    temporary_path = path.with_name(f".otviz-{secrets.token_hex(8)}.part")
    temporary_path.touch(0o600 if previous else 0o666, exist_ok=False)
    try:
        temporary_path.write_bytes(data)
        if previous:
            _copy_permissions(previous, temporary_path)
        temporary_path.replace(path)
    finally:
        temporary_path.unlink(missing_ok=True)


def _copy_permissions(status: os.stat_result, path: Path) -> None:
    if sys.platform != "win32":
        for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
            with suppress(OSError):  # Only root may change the owner.
                os.chown(path, owner, group)
    with suppress(PermissionError):  # File systems such as FAT have no modes.
        path.chmod(stat.S_IMODE(status.st_mode))


def configure_streams() -> None:
    """Make the standard streams escape the characters that their encoding lacks."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def discard_unwritable_output() -> None:
    """Point each stream that cannot be flushed at the null device, or Python fails on it again at exit."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def print_message(text: str) -> None:
    """Print `text` on standard error."""
    with suppress(OSError):  # A full standard error must not discard the result.
        click.echo(sanitize_text(text), err=True)


def sanitize_text(text: str) -> str:
    """Replace line breaks and control characters in `text` by spaces."""
    return "".join(character if character.isprintable() else " " for character in text)
