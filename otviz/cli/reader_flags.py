"""A flag for each option of the reader, and the reader's messages in terms of those flags."""

import csv
import io
import re
import shlex
from collections.abc import Callable
from typing import Any

import click

from otviz.io import AmbiguityError
from otviz.io.reading import DEFAULT_SIZE, OPTION_SPECS

Command = Callable[..., None]

FLAG_OPTIONS = tuple(name for name in OPTION_SPECS if name != "exclude")
"""`exclude` needs no flag: it holds the weight columns of all inputs."""
SELECTING_OPTIONS = ("columns", "weights", "sheet", "page")
"""Each repetition of one of these flags selects another input, from the next file or from the only one."""
PER_FILE_OPTIONS = (
    "layout",
    "decimal",
    "dates",
    "first_year",
    "header_row",
    "totals",
    "separator",
    "encoding",
)
"""These flags are given once, or once for each input."""


def parse_numbers(text: str) -> tuple[float, ...]:
    try:
        return tuple(float(item) for item in text.split(","))
    except ValueError:
        raise ValueError(f"{text!r} is not a list of numbers with commas between them.") from None


def parse_names(text: str) -> list[str]:
    return next(csv.reader([text], skipinitialspace=True), [])


def _parse_condition(text: str) -> tuple[str, str]:
    column, equals, value = text.partition("=")
    if not equals:
        raise ValueError(f"{text!r} is not of the form COLUMN=VALUE.")
    return column, value


_METAVARS = {int: "N", float: "X", str: "NAME"}
_CLICK_SETTINGS: dict[str, dict[str, Any]] = {
    "size": {"default": DEFAULT_SIZE, "show_default": True},
    "threshold": {"metavar": "FRACTION"},
    "crop": {"type": parse_numbers, "metavar": "L,T,R,B"},
    "pixel_size": {"metavar": "S"},
    "columns": {"type": parse_names, "metavar": "X[,Y]"},
    "where": {"type": _parse_condition, "multiple": True, "metavar": "COLUMN=VALUE"},
    "missing": {"type": parse_names, "multiple": True, "metavar": "CODE,..."},
}


def get_flag(option: str) -> str:
    """`--weights` belongs to `otviz barycenter`, which weighs whole inputs."""
    return "--weight-column" if option == "weights" else f"--{option.replace('_', '-')}"


def create_flag(option: str) -> Callable[[Command], Command]:
    """The decorator that passes the flag's value to a command as the keyword from `get_parameter`."""
    spec, flag = OPTION_SPECS[option], get_flag(option)
    is_repeatable = option in SELECTING_OPTIONS + PER_FILE_OPTIONS
    text = f"{spec.applies_to.capitalize()}: {spec.help}{' May repeat for each input.' * is_repeatable}"
    if spec.value_type is bool:
        return click.option(f"{flag}/--no-{flag[2:]}", default=None, help=text)
    settings: dict[str, Any] = (
        {"type": click.Choice(spec.choices)}
        if spec.choices
        else {"type": spec.value_type, "metavar": _METAVARS.get(spec.value_type)}
    )
    settings |= {"multiple": is_repeatable} | _CLICK_SETTINGS.get(option, {})
    return click.option(flag, help=text, **settings)


def get_parameter(option: str) -> str:
    return get_flag(option)[2:].replace("-", "_")


def format_flag(option: str, value: object) -> str:
    """The shell words that set `option` to `value`."""
    flag = get_flag(option)
    if isinstance(value, bool):
        return flag if value else f"--no-{flag[2:]}"
    if isinstance(value, list | tuple):
        row = io.StringIO()
        csv.writer(row, lineterminator="").writerow(value)
        value = row.getvalue()
    # Double quotes are the form of an empty argument that cmd.exe accepts too.
    return f"{flag} {shlex.quote(str(value))}" if str(value) else f'{flag} ""'


def format_question(question: AmbiguityError) -> str:
    answers = (
        f"{format_flag(question.option, value)} ({label})" for label, value in question.answers.items()
    )
    return f"{question.description} Add {' or '.join(answers)}."


def replace_option_names(message: str) -> str:
    """Replace each phrase such as "the option page" in `message` by its flag, "--page"."""
    return re.sub(rf"\b[Tt]he option ({'|'.join(FLAG_OPTIONS)})\b", lambda match: get_flag(match[1]), message)
