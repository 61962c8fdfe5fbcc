"""Gives the uploaded images of one comparison consistent reader options."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from otviz import InputError
from otviz.io import ImageFile, align_options
from otviz.jobs.budgets import CacheBudget
from otviz.jobs.cache import memoize
from otviz.ui.inputs import Input
from otviz.ui.inputs.files import open_upload
from otviz.ui.inputs.schema import check_stored_form
from otviz.ui.state.store import compute_digest


def align_inputs(values: Sequence[Input]) -> list[Input]:
    """`values` with the options of `otviz.io.align_options`. Load the result, but never store it."""
    keys = [compute_digest(value["upload"]) if _is_valid_upload(value) else "" for value in values]
    uploads = {key: value["upload"] for key, value in zip(keys, values, strict=True) if key}
    options = _align_uploads(compute_digest(sorted(uploads)), uploads) if len(uploads) > 1 else {}
    return [
        value | {"upload": value["upload"] | {"options": options[key]}} if key in options else value
        for key, value in zip(keys, values, strict=True)
    ]


def _is_valid_upload(value: Input) -> bool:
    try:
        check_stored_form("grid", value)
    except InputError:  # Loading that input reports the error.
        return False
    return "upload" in value


@memoize(CacheBudget.ALIGNED_OPTIONS)
def _align_uploads(_key: str, uploads: dict[str, dict[str, Any]]) -> dict[str, Any]:
    requests = {}
    for key, upload in uploads.items():
        with suppress(InputError):  # Loading that input reports the error.
            if isinstance(file := open_upload(upload), ImageFile):
                requests[key] = (file, upload["options"])
    return dict(zip(requests, align_options(list(requests.values())), strict=True))
