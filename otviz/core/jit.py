"""Numba decorators with the project's options. Only kernel modules import this, and they load lazily."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit
from numba.core.caching import FunctionCache
from numba.extending import is_jitted

from otviz.core.precompilation import has_started_precompilation, wait_for_precompilation

_Function = TypeVar("_Function", bound=Callable[..., Any])


class _OptionalCache(FunctionCache):  # type: ignore[misc]
    """Numba's disk cache, where a file that cannot be read or written costs only a compilation."""

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        """Numba watches only a kernel's own file, although it embeds the kernels that it calls."""
        paths = sorted(_list_source_paths(self._py_func, set()))
        return super()._index_key(sig, codegen), tuple(path.stat().st_mtime for path in paths)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            overload = super().load_overload(sig, target_context)
            if overload is None and has_started_precompilation():
                wait_for_precompilation()
                overload = super().load_overload(sig, target_context)
            return overload
        except Exception:  # noqa: BLE001 - unpickling a damaged file can raise anything.
            with suppress(OSError):
                self.flush()  # A damaged index would also prevent saving the new result.
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):
            super().save_overload(sig, data)


def _list_source_paths(function: Any, paths: set[Path]) -> set[Path]:
    """Add the file of `function` to `paths`, and those of the kernels that its module imports."""
    if (path := Path(function.__code__.co_filename)) not in paths:
        paths.add(path)
        for value in list(function.__globals__.values()):
            if is_jitted(value):
                _list_source_paths(value.py_func, paths)
    return paths


def _compile_with_cache(function: _Function, *, fastmath: bool) -> _Function:
    dispatcher: Any = njit(nogil=True, error_model="numpy", fastmath=fastmath)(function)
    # This is what `cache=True` does, with another class. RuntimeError means that no directory is writable.
    with suppress(RuntimeError, OSError):
        dispatcher._cache = _OptionalCache(function)
    return cast(_Function, dispatcher)


def kernel(function: _Function) -> _Function:
    """Compile `function` on first use, cache it on disk, and release the GIL while it runs."""
    return _compile_with_cache(function, fastmath=False)


def fastmath_kernel(function: _Function) -> _Function:
    """`kernel` with `fastmath`, so that sums vectorize. For images only, never for certificates."""
    return _compile_with_cache(function, fastmath=True)


def inline_kernel(function: _Function) -> _Function:
    """Inline `function` into the calling kernels, for helpers that cost less than passing their arrays."""
    return cast(_Function, njit(inline="always")(function))
