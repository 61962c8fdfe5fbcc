"""HTTP routes from which the player fetches steps as it needs them (`web/stream.js`).

Only what a browser requests is solved, and playback never reruns the page.
"""

import asyncio
import secrets
import threading
import weakref
from collections.abc import Awaitable, Callable
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import TypeVar

from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from otviz import InputError
from otviz.core.sequence import StepSummary
from otviz.jobs.client import JobClient, Task
from otviz.render.animation.sequence_animation import SequenceAnimator
from otviz.render.playlist import pack_step
from otviz.ui.features.room.access import get_base_path

T = TypeVar("T")

_POLL_SECONDS = 0.02
# The browser's cache holds the steps that have played, so that neither side keeps them in memory.
_CACHE_HEADERS = {"Cache-Control": "private, max-age=3600, immutable"}


@dataclass(frozen=True, eq=False)
class StepStream:
    """It is served for as long as a session holds it."""

    key: str
    """A digest of all that determines the steps."""
    animator: SequenceAnimator
    is_preset: bool
    token: str = field(default_factory=secrets.token_urlsafe)

    @property
    def url(self) -> str:
        return f"sequence-steps/{self.token}"

    def create_step_task(self, index: int, view: str | None = None) -> Task[bytes]:
        """`view` is that of `pack_step`."""
        return Task(
            f"{self.key} step {index} {view!r}",
            lambda progress: pack_step(self.animator.create_step(index, progress), view),
        )

    def create_summary_task(self, index: int) -> Task[StepSummary]:
        return Task(f"{self.key} summary {index}", partial(self.animator.sequence.summarize_step, index))


_streams: "weakref.WeakValueDictionary[str, StepStream]" = weakref.WeakValueDictionary()
"""By key and by token."""
_lock = threading.Lock()


def open_stream(key: str, create_animator: Callable[[], SequenceAnimator], *, is_preset: bool) -> StepStream:
    """The stream of `key`, which sessions with equal inputs and settings share."""
    with _lock:
        if (stream := _streams.get(key)) is None:
            stream = StepStream(key, create_animator(), is_preset)
            _streams[key] = _streams[stream.token] = stream
        return stream


def create_routes() -> list[Route]:
    path = f"{get_base_path()}/sequence-steps/{{token}}/{{index:int}}"
    return [
        Route(f"{path}/animation", partial(_handle_request, _send_animation)),
        Route(f"{path}/summary", partial(_handle_request, _send_summary)),
    ]


async def _handle_request(
    send_step: Callable[[Request, StepStream, int], Awaitable[Response]], request: Request
) -> Response:
    token, index = request.path_params["token"], request.path_params["index"]
    stream = _streams.get(token)
    if stream is None or stream.token != token or index >= stream.animator.sequence.step_count:
        return PlainTextResponse("There is no such step.", 404)
    try:
        return await send_step(request, stream, index)
    except InputError as error:
        return PlainTextResponse(str(error), 422)
    except ClientDisconnect:
        return Response(status_code=499)


async def _send_animation(request: Request, stream: StepStream, index: int) -> Response:
    data = await _wait_for_result(request, stream, stream.create_step_task(index))
    return Response(data, headers=_CACHE_HEADERS, media_type="application/octet-stream")


async def _send_summary(request: Request, stream: StepStream, index: int) -> Response:
    summary = stream.animator.sequence.summaries.get(index)
    summary = summary or await _wait_for_result(request, stream, stream.create_summary_task(index))
    return JSONResponse(asdict(summary), headers=_CACHE_HEADERS)


async def _wait_for_result(request: Request, stream: StepStream, task: Task[T]) -> T:
    """Polls, since a blocked worker thread for each request would exhaust the server's pool."""
    client = JobClient()
    client.has_only_presets = stream.is_preset
    scope = client.open_scope("step", task)
    try:
        while (result := scope.get_result(task)) is None:
            if await request.is_disconnected():
                raise ClientDisconnect
            await asyncio.sleep(_POLL_SECONDS)
        return result
    finally:
        scope.retain_tasks()
