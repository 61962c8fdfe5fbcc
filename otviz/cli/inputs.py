"""The distributions that a command's files and flags select."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any, cast

import click

from otviz.cli import reader_flags
from otviz.cli.kinds import KIND_SPECS
from otviz.cli.output import print_message
from otviz.cli.reader_flags import FLAG_OPTIONS, PER_FILE_OPTIONS, SELECTING_OPTIONS, Command, get_flag
from otviz.core.distributions import Distribution, require_one_kind
from otviz.core.errors import InputError
from otviz.io import AmbiguityError, ImageFile, Options, Reading, TableFile, align_options, load
from otviz.io.limits import MAX_GROUP_COUNT
from otviz.io.reading import prefix_errors
from otviz.io.sequence.inputs import SequenceInput, split_file


@dataclass(frozen=True)
class Input:
    name: str
    distribution: Distribution
    """`reading.distribution`, aligned with those of the other inputs."""
    title: str
    """The name without its directories, for files that others will see."""
    reading: Reading
    file: ImageFile | TableFile
    options: Options
    """As given. `reading` may have more, which align it with the other inputs."""

    @property
    def dated(self) -> tuple[bool, ...]:
        return self.reading.dated


_FLAGS = (
    click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path)),
    *map(reader_flags.create_flag, FLAG_OPTIONS),
    click.option("--group", metavar="COLUMN", help="Tables: make one input of each value in this column."),
    click.option(
        "--groups",
        type=reader_flags.parse_names,
        metavar="A,B,...",
        help="Tables: only these values of --group.",
    ),
)


def add_input_flags(command: Command) -> Command:
    """Add FILES and the reader's flags to `command`, which passes them on to `read_inputs`."""
    for flag in reversed(_FLAGS):
        command = flag(command)
    return command


def read_inputs(files: Sequence[Path], flags: dict[str, Any]) -> list[Input]:
    """Read every input. Images are read alike, and scaled to one size."""
    inputs = []
    with translate_reader_errors():
        requests = [(name, item.open_file(), item.options) for name, item in _iterate_requests(files, flags)]
        aligned = align_options([(file, options) for _, file, options in requests])
        for (name, file, given_options), options in zip(requests, aligned, strict=True):
            reading = file.read(**options)
            title = name[name.find(file.name) :] if file.name in name else name
            inputs.append(Input(name, reading.distribution, title, reading, file, given_options))
    distributions = [item.distribution for item in inputs]
    require_one_kind(distributions)
    pairs = zip(inputs, KIND_SPECS[distributions[0].kind].align(distributions), strict=True)
    return [replace(item, distribution=distribution) for item, distribution in pairs]


def list_sequence_inputs(files: Sequence[Path], flags: dict[str, Any]) -> list[SequenceInput]:
    """The inputs, unread. A lone file that the flags do not split gives its pages, groups or columns."""
    with translate_reader_errors():
        inputs = [item for _, item in _iterate_requests(files, flags)]
        is_grouped = len(files) == 1 and flags["group"] and not flags["groups"] and len(inputs) > 2
        if (len(inputs) > 1 or flags["groups"]) and not is_grouped:
            return inputs
        first = inputs[0]
        return [
            replace(first, options=part)
            for part in split_file(first.open_file(), first.options, flags["group"])
        ]


@contextmanager
def translate_reader_errors() -> Iterator[None]:
    """Name flags where the reader's messages name options."""
    try:
        yield
    except AmbiguityError as ambiguity:
        raise InputError(reader_flags.format_question(ambiguity)) from ambiguity
    except InputError as error:
        message = reader_flags.replace_option_names(str(error))
        raise InputError(message.replace("the option group", "--group")) from error


def print_summaries(inputs: Sequence[Input]) -> None:
    """Print how each input was read. Call it after the work has succeeded, so that a failure is one line."""
    for item in inputs:
        summary = " ".join([item.reading.summary, *item.reading.notes, *item.reading.details])
        print_message(f"{item.name}: {reader_flags.replace_option_names(summary)}")


def get_common_unit(inputs: Sequence[Input]) -> str:
    """Return the distance's unit. It may contain column names, so terminals need `sanitize_text`."""
    spec = KIND_SPECS[inputs[0].distribution.kind]
    return spec.describe_unit([item.distribution for item in inputs], [item.reading.unit for item in inputs])


def _iterate_requests(files: Sequence[Path], flags: dict[str, Any]) -> Iterator[tuple[str, SequenceInput]]:
    values = {name: flags[reader_flags.get_parameter(name)] for name in FLAG_OPTIONS}
    specified = {name: value for name, value in values.items() if value not in (None, ())}
    group, groups, where = flags["group"], flags["groups"], specified.pop("where", ())
    if groups and group is None:
        raise click.UsageError("--groups needs --group, the column that holds them.")
    if len(dict(where)) < len(where):
        raise click.UsageError("--where names a column twice. To compare groups, use --group and --groups.")
    if "missing" in specified:
        specified["missing"] = [code for codes in specified["missing"] for code in codes]
    specified["exclude"] = [name for name in specified.get("weights", ()) if name]
    repeated = {
        name: specified.pop(name) for name in SELECTING_OPTIONS + PER_FILE_OPTIONS if name in specified
    }
    selection_count = _count_selections(files, repeated)
    naming_options = [name for name in SELECTING_OPTIONS if len(repeated.get(name, ())) > 1]

    is_reopened = len(set(files)) < selection_count or len(files) == 1 or group is not None
    openers = {path: partial(cache(load) if is_reopened else load, path) for path in files}
    for index in range(selection_count):
        path = files[index % len(files)]
        selected = {name: values[index % len(values)] for name, values in repeated.items()}
        options = cast("Options", {**specified, **selected, "where": dict(where)})
        label = [str(path)] if len(files) > 1 else []
        label += filter(None, (_format_selection(name, selected[name]) for name in naming_options))
        if group is None:
            yield " ".join(label) or str(path), SequenceInput(path.name, openers[path], options)
            continue
        for value in groups or _list_groups(openers[path](), group, options):
            group_options = options | {"where": {**dict(where), group: value}}
            yield " ".join([*label, value]), SequenceInput(path.name, openers[path], group_options)


def _count_selections(files: Sequence[Path], repeated: dict[str, Sequence[Any]]) -> int:
    """The number of inputs before grouping. `repeated` holds every value of each repeatable flag."""
    selection_count = len(files)
    if selection_count == 1:
        selection_count = max(len(repeated.get(name, [None])) for name in SELECTING_OPTIONS)
    for name, values in repeated.items():
        if len(values) not in (1, selection_count):
            raise click.UsageError(
                f"{get_flag(name)} is given {len(values)} times. Give it once, or once for each input."
            )
    return selection_count


def _format_selection(option: str, value: Any) -> str:
    return f"page {value}" if option == "page" else ",".join(value) if isinstance(value, list) else value


def _list_groups(file: ImageFile | TableFile, column: str, options: Options) -> tuple[str, ...]:
    with prefix_errors(file.name):
        if not isinstance(file, TableFile):
            raise InputError("A picture has no groups. Leave out --group.")
        table = file.select_table(options)
        groups = table.groups(column, options.get("where"))
        if len(groups) >= MAX_GROUP_COUNT:
            raise InputError(
                f"Column {column!r} has {MAX_GROUP_COUNT:,} values or more. Name some with --groups."
            )
        return groups
