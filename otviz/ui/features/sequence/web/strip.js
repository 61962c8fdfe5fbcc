// The thumbnails of a sequence's inputs. A click goes to one, a drag reorders, and a button removes.
import { createElement } from "../../../../render/web/dom.js";
import { applyTheme } from "../../../../render/web/theme.js";
import { createEditTracker, defineComponent } from "../../../components/web/mount.js";

const MIN_INPUT_COUNT = 2;
const DRAG_SLOP_PX = 6;
const KEY_OFFSETS = { ArrowLeft: -1, ArrowRight: 1 };

export const render = defineComponent((root, send, { palette }) => {
  const editTracker = createEditTracker();
  const list = createElement("ol", { class: "strip", "aria-label": "Inputs" });
  const hint = createElement("p", { class: "help" });
  root.append(list, hint);
  let [inputsId, labelsId, items, order] = [null, null, [], []];

  function createItem(label, index) {
    const image = createElement("span", { class: "image" });
    const seekInput = () => dispatchEvent(new CustomEvent("otviz-sequence-seek", { detail: index }));
    const button = createElement(
      "button",
      {
        type: "button",
        class: "input",
        title: label,
        "aria-keyshortcuts": "Shift+ArrowLeft Shift+ArrowRight Delete",
        onclick: seekInput,
      },
      image,
      createElement("span", { class: "label" }, label),
    );
    const remove = createElement(
      "button",
      {
        type: "button",
        class: "remove",
        tabindex: -1,
        "aria-label": `Remove ${label}`,
        onclick: () => removeInput(index),
      },
      "×",
    );
    button.addEventListener("pointerdown", (event) => startDrag(event, index));
    button.addEventListener("keydown", (event) => handleKey(event, index));
    return { node: createElement("li", {}, button, remove), button, remove, image };
  }

  function handleKey(event, index) {
    const position = order.indexOf(index) + (KEY_OFFSETS[event.key] ?? 0);
    if (event.key === "Delete" || event.key === "Backspace") removeInput(index);
    else if (!KEY_OFFSETS[event.key]) return;
    else if (event.shiftKey && position in order) commitOrder(moveInput(index, position));
    event.preventDefault();
    event.stopPropagation();
    items[order[Math.max(0, Math.min(position, order.length - 1))]].button.focus();
  }

  function moveInput(index, position) {
    const others = order.filter((other) => other !== index);
    return [...others.slice(0, position), index, ...others.slice(position)];
  }

  function removeInput(index) {
    if (order.length > MIN_INPUT_COUNT) commitOrder(order.filter((other) => other !== index));
  }

  /** A touch drags sideways, and scrolls up and down. */
  function startDrag({ button, clientX, clientY }, index) {
    if (button !== 0) return;
    const [initialOrder, controller] = [order, new AbortController()];
    const addListener = (type, listener) => addEventListener(type, listener, { signal: controller.signal });
    const endDrag = () => (controller.abort(), items[index]?.node.classList.remove("dragged"));
    addListener("pointermove", (event) => {
      if (Math.hypot(event.clientX - clientX, event.clientY - clientY) < DRAG_SLOP_PX) return;
      items[index].node.classList.add("dragged");
      const position = order.findIndex((other) => {
        const { left, right, top, bottom } = items[other].node.getBoundingClientRect();
        return (
          event.clientX >= left && event.clientX < right && event.clientY >= top && event.clientY < bottom
        );
      });
      if (position >= 0 && order[position] !== index) showOrder(moveInput(index, position));
    });
    addListener("pointerup", () => (endDrag(), order !== initialOrder && commitOrder(order)));
    addListener("pointercancel", () => (endDrag(), showOrder(initialOrder)));
  }

  function showOrder(newOrder) {
    order = newOrder;
    const nodes = order.map((index) => items[index].node);
    for (const node of [...list.children]) if (!nodes.includes(node)) node.remove();
    nodes.forEach(
      (node, position) =>
        list.children[position] === node || list.insertBefore(node, list.children[position] ?? null),
    );
    for (const item of items) item.remove.hidden = order.length <= MIN_INPUT_COUNT;
    hint.textContent = order.length
      ? `${order.length} of at most 200. Drag to reorder.`
      : "Choose Files: many pictures, a multi-page TIFF, an animated GIF, or a table with years.";
  }

  function commitOrder(newOrder) {
    showOrder(newOrder);
    editTracker.recordEdit(JSON.stringify([inputsId, order]));
    send("edit", { inputsId, order });
  }

  addEventListener("otviz-sequence-input", function markInput({ detail: index }) {
    if (!root.isConnected) return removeEventListener("otviz-sequence-input", markInput);
    items.forEach(({ button }, other) => button.setAttribute("aria-current", other === index));
  });

  return (data) => {
    applyTheme(root, palette);
    const isExternal = editTracker.isExternalChange(JSON.stringify([data.inputsId, data.order]));
    inputsId = data.inputsId;
    if (labelsId !== JSON.stringify(data.labels)) {
      labelsId = JSON.stringify(data.labels);
      items = data.labels.map(createItem);
      showOrder(data.order);
    } else if (isExternal) showOrder(data.order);
    data.thumbnails?.forEach((thumbnail, index) => {
      const { image } = items[index];
      image.classList.toggle("mask", Boolean(thumbnail?.isMask));
      image.style.setProperty("--image", thumbnail ? `url(${thumbnail.url})` : "none");
    });
  };
});
