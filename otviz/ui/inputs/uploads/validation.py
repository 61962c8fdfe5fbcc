"""Checks an upload before it enters the store, and previews the answers to the reader's questions."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from otviz import InputError
from otviz.io import AmbiguityError
from otviz.render.previews import Preview, create_preview
from otviz.ui.features.decks.registry import reserve_memory
from otviz.ui.inputs import Input, InputKind, load_input
from otviz.ui.inputs.files import call_with_first_answers, get_reading, update_options
from otviz.ui.inputs.schema import Upload
from otviz.ui.inputs.selection import apply_default_options

MAX_PREVIEW_COUNT = 12
"""Each preview reads the file again, and a workbook may offer hundreds of sheets."""


@dataclass(frozen=True)
class Answer:
    label: str
    changes: dict[str, Any]
    """The option and the value that this answer sets."""
    preview: Preview | None = None
    error: str = ""
    """Why the page cannot use this reading."""


@dataclass(frozen=True)
class Rejection:
    """Why an upload is not in use: an error, or a question if it has `answers`."""

    message: str
    pending_input: Input | None = None
    """The input, if other options might make it readable."""
    answers: tuple[Answer, ...] = ()


def check_memory_budget() -> Rejection | None:
    """A rejection if the server's files, which include the queued ones, exceed its budget."""
    try:
        reserve_memory(0)
    except InputError as error:
        return Rejection(str(error))
    return None


def validate_input(kind: InputKind[Any], value: Input) -> Input | Rejection:
    """`value` with its columns chosen, if its upload reads as `kind` without a question."""
    pending_input = None
    try:
        if kind.may_read(value["upload"]):
            pending_input = value  # retained if choosing the columns raises
            pending_input = value = value | {
                "upload": apply_default_options(value["upload"], kind.column_count)
            }
            if questions := get_reading(value["upload"])[1]:
                raise AmbiguityError(*questions[0].args)
        load_input(kind, {"upload": value["upload"]})
    except AmbiguityError as question:
        return Rejection(question.description, value, _preview_answers(kind, value["upload"], question))
    except InputError as error:
        return Rejection(str(error), pending_input)
    return value


def _preview_answers(kind: InputKind[Any], upload: Upload, question: AmbiguityError) -> tuple[Answer, ...]:
    choose_columns = partial(apply_default_options, column_count=kind.column_count)

    def preview_answer(index: int, label: str, option_value: object) -> Answer:
        changes = {question.option: option_value}
        if index >= MAX_PREVIEW_COUNT:
            return Answer(label, changes)
        try:
            answered, _ = call_with_first_answers(choose_columns, update_options(upload, changes))
            loaded = load_input(kind, {"upload": answered})
        except InputError as error:
            return Answer(label, changes, error=str(error).removeprefix(f"{upload['name']}: "))
        return Answer(label, changes, create_preview(loaded.distribution, loaded.dated) if loaded else None)

    return tuple(preview_answer(index, *answer) for index, answer in enumerate(question.answers.items()))
