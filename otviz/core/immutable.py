"""The base class of frozen dataclasses whose arrays are read-only."""

from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

from otviz.core.arrays import make_read_only


@dataclass(frozen=True, eq=False, repr=False)
class Immutable:
    """Arrays stay read-only through `pickle` and `copy`, and cached properties are not copied."""

    @classmethod
    def create_unchecked(cls, **values: Any) -> Self:
        """Skip `__post_init__`, for `values` that are known to be valid and that no caller can modify."""
        instance = object.__new__(cls)
        instance.__setstate__(values)
        return instance

    def replace_unchecked(self, **changes: Any) -> Self:
        """`dataclasses.replace` under the conditions of `create_unchecked`. Arrays are shared, not copied."""
        return self.create_unchecked(**self.__getstate__() | changes)

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        for value in state.values():
            for item in value if isinstance(value, tuple) else (value,):
                if isinstance(item, np.ndarray):
                    make_read_only(item)
        self.__dict__.update(state)
