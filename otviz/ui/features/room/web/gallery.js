// The gallery of the guests' drawings. Selecting two morphs the first into the second.
import { createButton, createElement, setPressed } from "../../../../render/web/dom.js";
import { applyTheme } from "../../../../render/web/theme.js";
import { defineComponent, createEditTracker } from "../../../components/web/mount.js";

export const render = defineComponent((root, send) => {
  const editTracker = createEditTracker();
  const cards = new Map();
  const countLabel = createElement("b");
  const hint = createElement("span");
  const backButton = createButton("Back to the average", () => setSelection([]));
  const list = createElement("ul");
  let selectedIds = [];
  root.classList.add("gallery");
  root.append(createElement("div", { class: "heading" }, countLabel, hint), backButton, list);

  function setSelection(ids) {
    selectedIds = ids;
    editTracker.recordEdit(String(ids));
    send("select", ids);
    showSelection();
  }

  function toggleSelection(id) {
    if (selectedIds.includes(id)) setSelection(selectedIds.filter((other) => other !== id));
    else setSelection([...selectedIds.slice(-1), id]); // a third selection starts from the previous target
  }

  function showSelection() {
    for (const [id, { selectButton }] of cards) {
      setPressed(selectButton, selectedIds.includes(id));
      selectButton.className = ["source", "target"][selectedIds.indexOf(id)] ?? "";
    }
    const [first, second] = selectedIds.map((id) => cards.get(id).name.textContent);
    if (second)
      hint.replaceChildren(createElement("bdi", {}, first), " → ", createElement("bdi", {}, second));
    else if (first) hint.textContent = "Now choose the one to morph it into.";
    else hint.textContent = cards.size > 1 ? "Choose two to morph one into the other." : "";
    backButton.hidden = !second;
  }

  function createCard(id) {
    const thumbnail = createElement("span", { class: "thumbnail" });
    const name = createElement("bdi");
    const selectButton = createElement(
      "button",
      { type: "button", onclick: () => toggleSelection(id) },
      thumbnail,
      name,
    );
    const remove = createButton("Remove", () => send("remove", id), "clear");
    const node = list.appendChild(createElement("li", {}, selectButton, remove));
    return cards.set(id, { node, thumbnail, name, selectButton, remove }).get(id);
  }

  return (data) => {
    applyTheme(root, data.palette);
    for (const [id, { node }] of cards) {
      if (data.cards.some((card) => card.id === id)) continue;
      node.remove();
      cards.delete(id);
    }
    for (const { id, label, maskUrl } of data.cards) {
      const { thumbnail, name, selectButton, remove } = cards.get(id) ?? createCard(id);
      thumbnail.style.maskImage = `url(${maskUrl})`;
      name.textContent = selectButton.title = label;
      remove.setAttribute("aria-label", `Remove ${label}`);
    }
    if (editTracker.isExternalChange(String(data.selectedIds))) selectedIds = data.selectedIds;
    selectedIds = selectedIds.filter((id) => cards.has(id));
    const fullNotice = cards.size >= data.maxCount ? ": the room is full" : "";
    countLabel.textContent = `${cards.size} ${cards.size === 1 ? "drawing" : "drawings"}${fullNotice}`;
    root.classList.toggle("compact", cards.size > 12);
    showSelection();
  };
});
