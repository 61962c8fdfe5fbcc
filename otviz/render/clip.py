"""A playlist in a look, as frames and strips at any time."""

import threading

from PIL import Image

from otviz.render import frame_layout
from otviz.render.frame_layout import Layout, Panel
from otviz.render.look import Look
from otviz.render.palette import SCHEMES
from otviz.render.playlist import Playlist, create_single_step_playlist
from otviz.render.primitives import Animation
from otviz.render.raster.frames import FrameRenderer, draw_layout


class Clip:
    """Times run from 0 to 1 over all steps. Only the step in use is held."""

    def __init__(self, steps: Animation | Playlist, look: Look) -> None:
        self.playlist = create_single_step_playlist(steps) if isinstance(steps, Animation) else steps
        self.look, self.scheme = look, SCHEMES[look.scheme]
        self._lock = threading.Lock()
        self._step_index, self._renderer = 0, FrameRenderer(self.playlist.create_step(0), look)
        self._aspect_ratio = self._renderer.animation.aspect_ratio

    def load_step(self, t: float) -> tuple[FrameRenderer, float]:
        """Return the renderer of the step at `t`, and the time in that step."""
        index, step_time = self.playlist.locate_time(t)
        with self._lock:
            if index != self._step_index:
                self._step_index, self._renderer = (
                    index,
                    FrameRenderer(self.playlist.create_step(index), self.look),
                )
            return self._renderer, step_time

    def compute_frame_layout(self, t: float, scale: float = 1) -> Layout:
        time_labels = (self.playlist.format_time(t), *self.playlist.labels)
        return frame_layout.compute_frame_layout(self._aspect_ratio, self.look, t, time_labels, scale)

    def compute_strip_layout(self) -> Layout:
        time_labels = [self.playlist.format_time(t, "g") for t in frame_layout.list_strip_times()]
        return frame_layout.compute_strip_layout(self._aspect_ratio, self.look, time_labels)

    def render_panel(self, panel: Panel) -> Image.Image:
        renderer, step_time = self.load_step(panel.t)
        return renderer.render_panel(panel, step_time)

    def render_layout(self, layout: Layout) -> Image.Image:
        return draw_layout(layout, self.scheme, self.render_panel)

    def render_frame(self, t: float, scale: float = 1) -> Image.Image:
        return self.render_layout(self.compute_frame_layout(t, scale))
