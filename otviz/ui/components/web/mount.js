// Joins a widget to Streamlit, which calls `render` again for new data and for a new theme.
import { createElement, downloadFileContent } from "../../../render/web/dom.js";
import { unpackPayload } from "../../../render/web/payload.js";
import { captureFigure } from "../../../render/web/svg/figure.js";
import { getOutbox } from "./outbox.js";

/**
 * `create(root, send, data)` runs once and returns `update(data)`, which runs every time.
 * `send(name, value)` calls the Python handler of that name.
 */
export function defineComponent(create) {
  const mounted = new WeakMap();
  return ({ parentElement, data: bytes, setTriggerValue }) => {
    const data = unpackPayload(bytes);
    const widget = mounted.get(parentElement) ?? {};
    // An exported deck has no server to send to.
    const outbox = setTriggerValue && data.channel ? getOutbox() : null;
    widget.root ??= parentElement.appendChild(createElement("div", { class: "otviz" }));
    if (data.svgFileName)
      widget.svgButton ??= parentElement.appendChild(createSvgButton(widget.root, data.svgFileName));
    widget.channel = {
      ...data.channel,
      root: widget.root,
      transmit: (events) => setTriggerValue("events", events),
    };
    mounted.set(parentElement, widget);
    outbox?.register(widget.channel);
    widget.update ??= create(
      widget.root,
      (name, value = true) => outbox?.enqueue(widget.channel, name, value),
      data,
    );
    widget.update(data);
  };
}

export function createSvgButton(root, fileName) {
  const onclick = async () => downloadFileContent(await captureFigure(root), fileName);
  return createElement("button", { type: "button", class: "save-svg", onclick }, "Save as SVG");
}

/**
 * For a value that both the browser and the server change. The server's response to an edit arrives late,
 * and must not revert newer edits. `recordEdit(id)` records one, and generates an `id` if none is given.
 * `isExternalChange(revision, id)` says whether to adopt the server's value, where `id` names the edit, if
 * any, that produced it. The server's half is `otviz/ui/state/acknowledgements.py`.
 */
export function createEditTracker() {
  let lastRevision;
  let unacknowledgedIds = [];
  return {
    recordEdit(id = Math.random().toString(36).slice(2)) {
      unacknowledgedIds.push(id);
      return id;
    },
    isExternalChange(revision, id = revision) {
      if (revision === lastRevision) return false;
      lastRevision = revision;
      const index = unacknowledgedIds.indexOf(id);
      unacknowledgedIds = index < 0 ? [] : unacknowledgedIds.slice(index + 1);
      return index < 0;
    },
  };
}
