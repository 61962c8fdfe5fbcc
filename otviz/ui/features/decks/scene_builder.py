"""Builds scenes' figures in a background thread, to prefetch their results or to export them."""

import threading
import weakref
from collections.abc import Sequence
from concurrent.futures import Future, wait

from otviz import InputError
from otviz.io.decks import Scene
from otviz.jobs.client import JobClient
from otviz.jobs.job import JobCancelledError
from otviz.ui.components.figures import Figure
from otviz.ui.page_registry import PAGES
from otviz.ui.streamlit_compat import is_session_connected


def build_scene_figures(scene: Scene, client: JobClient) -> Sequence[Figure]:
    """The final figures of `scene`. `client` must be a blocking one."""
    return PAGES[scene.page].build_final_figures(scene.values, scene.section, client)


class SceneBuilder:
    """Builds `scenes` in order, until it is dropped or the session `session_id` is disconnected."""

    def __init__(self, scenes: Sequence[Scene], session_id: str, *, keep_figures: bool = False) -> None:
        self.scenes = scenes
        self.figures: list[Sequence[Figure]] = []
        """One entry for each finished scene, which is empty without `keep_figures`."""
        self._future: Future[None] = Future()
        figures, future, reference = self.figures, self._future, weakref.ref(self)
        client = JobClient(is_cancelled=lambda: reference() is None or not is_session_connected(session_id))

        def build_scenes() -> None:
            try:
                for scene in scenes:
                    scene_figures = build_scene_figures(scene, client)
                    figures.append(scene_figures if keep_figures else ())
                future.set_result(None)
            except JobCancelledError:
                future.set_exception(InputError("The connection was lost during the export. Export again."))
            except Exception as error:  # noqa: BLE001 - `get_figures` raises it again
                future.set_exception(error)

        threading.Thread(target=build_scenes, daemon=True).start()

    def wait(self, timeout: float) -> bool:
        """Whether it has ended, after waiting at most `timeout` seconds."""
        return bool(wait([self._future], timeout).done)

    def get_figures(self) -> list[Sequence[Figure]]:
        """Block until every scene is built. Raises what a page's code raised."""
        self._future.result()
        return self.figures
