"""The flags for mass that is destroyed and created."""

import click

from otviz.cli.reader_flags import Command

_MAX_DISTANCE = click.option(
    "--max-distance",
    type=click.FloatRange(0, min_open=True),
    metavar="R",
    help="Mass that would move farther is destroyed and created instead.",
)
_NORMALIZE = click.option(
    "--normalize/--no-normalize", default=True, help="Scale each input's total to 1.  [default: yes]"
)


def add_max_distance_flags(command: Command) -> Command:
    """The command gets the parameters `max_distance` and `normalize`."""
    return _MAX_DISTANCE(_NORMALIZE(command))
