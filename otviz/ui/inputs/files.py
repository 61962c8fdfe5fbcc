"""Reads stored uploads, with caching."""

import io
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from otviz import InputError
from otviz.io import AmbiguityError, ImageFile, Reading, TableFile, load
from otviz.io.reading import DEFAULT_SIZE, check_options, prefix_errors
from otviz.jobs.budgets import CacheBudget
from otviz.jobs.cache import memoize
from otviz.ui.inputs import D, LoadedInput
from otviz.ui.inputs.renamed_columns import check_renamed_columns
from otviz.ui.inputs.schema import Upload
from otviz.ui.state.store import compute_digest

T = TypeVar("T")

_CONTENTS_AND_PAGES = {
    "grid": ("a picture", "Images"),
    "line": ("one column of numbers", "1D"),
    "cloud": ("the coordinates of points", "Points"),
}


def open_upload(upload: Upload) -> ImageFile | TableFile:
    """The decoded file of `upload`, cached by name and content."""
    return _open_cached(compute_digest([upload["name"], upload["data"]]), upload)


@memoize(CacheBudget.DECODED_FILES)
def _open_cached(_key: str, upload: Upload) -> ImageFile | TableFile:
    file = io.BytesIO(upload["data"])
    file.name = upload["name"]
    return load(file)


def may_hold_table(file: ImageFile | TableFile) -> bool:
    """An array of a few columns is an image or a table, depending on the page that it is opened on."""
    return isinstance(file, TableFile) or file.may_be_points or bool(file.sheets)


def update_options(upload: Upload, changes: dict[str, Any]) -> Upload:
    """A copy of `upload` with `changes` applied to its options. None removes an option."""
    options = upload["options"] | changes
    return upload | {"options": {name: value for name, value in options.items() if value is not None}}


def call_with_first_answers(
    function: Callable[[Upload], T], upload: Upload
) -> tuple[T, list[AmbiguityError]]:
    """The result of `function(upload)` with each question answered by its first answer, and the questions."""
    questions: list[AmbiguityError] = []
    while True:
        try:
            return function(upload), questions
        except AmbiguityError as question:
            if not question.answers or any(question.args == earlier.args for earlier in questions):
                raise
            questions.append(question.with_traceback(None))
            upload = update_options(upload, _get_first_answers([question]))


def _get_first_answers(questions: Sequence[AmbiguityError]) -> dict[str, Any]:
    return {question.option: next(iter(question.answers.values())) for question in questions}


def get_reading(upload: Upload, size: int = DEFAULT_SIZE) -> tuple[Reading, list[AmbiguityError]]:
    """The reading of `upload`, and the questions that were given their first answers to obtain it.

    A new upload is stored only once it raises no question, so questions come from work that an
    earlier release saved.
    """
    name_and_data = [upload["name"], upload["data"]]
    result: tuple[Reading, list[AmbiguityError]] = _read_cached(
        compute_digest([name_and_data, upload["options"], size]), upload, size
    )
    return result


@memoize(CacheBudget.READINGS)
def _read_cached(_key: str, upload: Upload, size: int) -> tuple[Reading, list[AmbiguityError]]:
    file = open_upload(upload)
    with prefix_errors(file.name):
        check_options(upload["options"])  # before the names become keyword arguments

    def read_answered(answered: Upload) -> Reading:
        try:
            return file.read(**answered["options"] | {"size": size})
        except InputError:
            if isinstance(file, TableFile):
                check_renamed_columns(file.select_table(answered["options"]), answered["options"])
            raise

    reading, questions = call_with_first_answers(read_answered, upload)
    assumptions = tuple(
        f"{question.description.removeprefix(f'{file.name}: ')} Assumed: {next(iter(question.answers))}."
        for question in questions
    )
    # A raised error references the frames, and with them the file, of the error that it wraps.
    detached = [AmbiguityError(*question.args) for question in questions]
    return replace(reading, remarks=(*assumptions, *reading.remarks)), detached


def resolve_options(upload: Upload) -> dict[str, Any]:
    """The options with which `upload` reads without a question. Raises InputError."""
    options: dict[str, Any] = upload["options"] | _get_first_answers(get_reading(upload)[1])
    return options


def read_upload(upload: Upload, expected: type[D], size: int = DEFAULT_SIZE) -> LoadedInput[D]:
    """The upload as a distribution of the `expected` class, or an InputError that names the right page."""
    reading, _ = get_reading(upload, size)
    if not isinstance(reading.distribution, expected):
        raise create_wrong_page_error(open_upload(upload).name, reading.distribution.kind, expected.kind)
    return LoadedInput(
        reading.distribution,
        reading.unit,
        reading.notes,
        summary=reading.summary,
        dated=reading.dated if any(reading.dated) else (),
        row_numbers=reading.row_numbers,
        reading=reading,
    )


def create_wrong_page_error(file_name: str, actual_kind: str, expected_kind: str) -> InputError:
    content, page = _CONTENTS_AND_PAGES[actual_kind]
    expected_content, _ = _CONTENTS_AND_PAGES[expected_kind]
    return InputError(
        f"{file_name} holds {content}, and this page takes {expected_content}. Open it on {page}."
    )
