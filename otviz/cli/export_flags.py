"""The flags that say how an animation is saved."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from otviz.cli.kinds import KIND_SPECS
from otviz.cli.output import OUTPUT_PATH, validate_output_path, write_output
from otviz.core.errors import InputError
from otviz.core.progress import ProgressCallback

if TYPE_CHECKING:
    from otviz.render.look import Look
    from otviz.render.playlist import Playlist
    from otviz.render.primitives import Animation

_Command = TypeVar("_Command", bound=Callable[..., Any])
_OPTIONS = (
    click.option(
        "-o",
        "--output",
        type=OUTPUT_PATH,
        required=True,
        metavar="OUT.{gif,webp,mp4,html,png,jpg,svg}",
        help="Where to save it. HTML plays and scrubs offline; an image is a strip, or one --frame.",
    ),
    click.option("--frame", type=click.FloatRange(0, 1), metavar="T", help="Save the one frame at time T."),
    click.option(
        "--shape",
        type=click.Choice(["auto", "wide", "square", "tall"]),
        default="auto",
        help="Of the frames: 16:9, 1:1 or 9:16.  [default: auto]",
    ),
    click.option("--labels/--no-labels", default=True, help="Show titles and the time.  [default: yes]"),
    click.option(
        "--mixture/--no-mixture", default=True, help="Show the Euclidean mixture too.  [default: yes]"
    ),
    click.option("--dark", is_flag=True, help="Use a dark background."),
    click.option("--one-way", is_flag=True, help="Do not play back to the source."),
    click.option(
        "--view",
        type=click.Choice([view for spec in KIND_SPECS.values() for view in spec.views]),
        help="As in the player: the last two for points, the others for pictures.",
    ),
)


@dataclass(frozen=True)
class ExportRequest:
    output_path: Path
    look: "Look"
    frame: float | None

    @property
    def only_view(self) -> str | None:
        from otviz.render.exports import select_only_view

        return select_only_view(self.output_path.suffix.lower(), self.look)

    def write_file(
        self, animation: "Animation | Playlist", title: str, caption: str, progress: ProgressCallback
    ) -> None:
        from otviz.render.exports import export

        suffix = self.output_path.suffix.lower()
        data = export(
            animation, suffix, self.look, frame=self.frame, title=title, caption=caption, progress=progress
        )
        write_output(self.output_path, data)


def add_export_flags(command: _Command) -> _Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def pop_export_request(flags: dict[str, Any], input_paths: Iterable[Path]) -> ExportRequest:
    """Remove the export flags from `flags`, and validate them before anything is solved."""
    from otviz.render import exports

    output_path, frame = flags.pop("output"), flags.pop("frame")
    suffix = validate_output_path(output_path, exports.SUFFIXES, input_paths)
    if reason := exports.get_unavailable_reason(suffix, frame):
        raise InputError(reason)
    look = exports.Look(
        scheme="dark" if flags.pop("dark") else "light",
        bounce=not flags.pop("one_way"),
        **{name: flags.pop(name) for name in ("mixture", "view", "shape", "labels")},
    )
    return ExportRequest(output_path, look, frame)
