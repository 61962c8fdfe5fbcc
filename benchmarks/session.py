"""A simulated session of a page, which uses Streamlit's websocket protocol as a browser does."""

import base64
import io
import json
import random
import re
import struct
import time

from PIL import Image, ImageDraw
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Element_pb2 import Element
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection


class PageError(Exception):
    """The page showed something other than an exact result."""


def _encode_event(component: str, event: dict[str, object]) -> WidgetState:
    """Encode `event` as `outbox.js` and the deck's `commands.js` do."""
    trigger = json.dumps([{"event": "events", "value": [{"id": time.time_ns() // 1000, **event}]}])
    return WidgetState(id=f"$$STREAMLIT_INTERNAL_KEY_{component}__events", json_trigger_value=trigger)


class SimulatedSession:
    def __init__(self, socket: ClientConnection, seed: int) -> None:
        self.random = random.Random(seed)
        self.width = 0
        self._has_figure = False
        self._socket = socket
        self._page_hash = self._editor_id = self._commands_id = self._animation_id = ""
        self._cached_elements: dict[str, Element] = {}

    async def open_page(self, size: int) -> None:
        await self._rerun_page(query=f"v=1&size={size}")
        if self.width != size:
            raise PageError(f"asked for {size} pixels and got {self.width}")
        # After the handshake the server also sends each drawing to the browser's storage.
        handshake = {"search": "", "fragment": "", "records": [], "talk": None, "refusal": ""}
        await self._rerun_page(
            _encode_event(self._commands_id, {"type": "resume", "isReconnect": False, **handshake})
        )

    async def measure_page_visit(self, page: str, query: str) -> float:
        """Open `page` with the settings in `query`. Returns the seconds until its last run has ended."""
        start_time = time.perf_counter()
        await self._rerun_page(page=page, query=f"v=1&{query}")
        if not self._has_figure:
            raise PageError(f"/{page}?{query} showed no figure")
        return time.perf_counter() - start_time

    async def measure_stroke(self) -> float:
        """Send a new stroke over the source. Returns the seconds until the exact result has come."""
        drawing = {"png": base64.b64encode(self._create_stroke_png()).decode(), "coversAll": False}
        value = {"id": str(self.random.random()), "drawing": drawing}
        stroke = _encode_event(
            self._editor_id, {"documentId": "images:work-0", "name": "edit", "value": value}
        )
        previous_id, start_time = self._animation_id, time.perf_counter()
        result_time = await self._rerun_page(stroke)
        if self._animation_id == previous_id:
            raise PageError("a stroke changed nothing")
        return result_time - start_time

    def _create_stroke_png(self) -> bytes:
        layer = Image.new("RGBA", (512, 512))
        points = [(self.random.uniform(60, 452), self.random.uniform(60, 452)) for _ in range(3)]
        ImageDraw.Draw(layer).line(points, fill="white", width=40, joint="curve")
        file = io.BytesIO()
        layer.save(file, "PNG", compress_level=1)
        return file.getvalue()

    async def _rerun_page(self, *widgets: WidgetState, page: str = "", query: str = "") -> float:
        """Run the page to its end. Returns when the exact result arrived, which sharper frames follow."""
        request = BackMsg()
        request.rerun_script.query_string, request.rerun_script.page_name = query, page.removeprefix("images")
        request.rerun_script.page_script_hash = self._page_hash
        request.rerun_script.widget_states.widgets.extend(widgets)
        request.rerun_script.cached_message_hashes.extend(self._cached_elements)
        await self._socket.send(request.SerializeToString())
        result_time, used_elements = 0.0, {}
        while True:
            message = ForwardMsg.FromString(await self._socket.recv(decode=False))
            if message.HasField("navigation"):
                self._page_hash = message.navigation.page_script_hash
            if message.HasField("script_finished"):
                if message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                    break
                continue
            element = (
                self._cached_elements[message.ref_hash] if message.ref_hash else message.delta.new_element
            )
            if message.ref_hash or message.metadata.cacheable:
                key = message.ref_hash or message.hash
                used_elements[key] = self._cached_elements[key] = element
            if not result_time and "otviz-readout exact" in element.html.body:
                result_time = time.perf_counter()
            self._handle_element(element)
        self._cached_elements = used_elements  # A browser also evicts the messages that a run did not use.
        if not result_time and not page:
            raise PageError("the run ended with no exact result")
        return result_time

    def _handle_element(self, element: Element) -> None:
        if element.HasField("exception"):
            raise PageError(element.exception.message)
        if resolution := re.search(r"otviz-readout exact.*At (\d+) ×", element.html.body):
            self.width = int(resolution[1])
        if "has reset" in element.bidi_component.bytes[:4096].decode(errors="replace"):
            raise PageError("the page rejected a setting")
        component = element.bidi_component
        self._has_figure |= bool(component.id) and "deck-" not in component.id
        if component.id.endswith("source-pad"):
            self._editor_id = component.id
        elif component.id.endswith("deck-commands"):
            self._commands_id = component.id
        elif component.id.endswith("-player"):
            (length,) = struct.unpack_from("<I", component.bytes)
            data = json.loads(component.bytes[4 : 4 + length])
            if data.get("animation"):
                self._animation_id = data["animationId"]
