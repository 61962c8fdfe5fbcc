"""`functools.cached_property` as of Python 3.12."""

import functools
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, TypeVar

_Value = TypeVar("_Value")


def cached_property(function: Callable[[Any], _Value]) -> "functools.cached_property[_Value]":
    """In Python 3.11 all instances share one lock, so one session's computation would block the others'."""
    descriptor = functools.cached_property(function)
    vars(descriptor)["lock"] = nullcontext()
    return descriptor
