// The editor for the user's own piles. The draft stays in the browser until both sides have equal block counts.
import { createButton, createChoice, createElement } from "../../../../../render/web/dom.js";

const SIDES = [
  { value: "source", label: "Source" },
  { value: "target", label: "Target" },
];

export function createPileEditor(limits, { onChange, onDone }) {
  let [draft, side] = [null, "source"];
  const countBlocks = (heights) => heights.reduce((sum, height) => sum + height);
  const changePileCount = (delta) => {
    const resizeHeights = (heights) =>
      Array.from({ length: heights.length + delta }, (_, pile) => heights[pile] ?? 0);
    setDraft({ source: resizeHeights(draft.source), target: resizeHeights(draft.target) });
  };
  const sideChoice = createChoice("The side to build", SIDES, (value) => (side = value));
  const removeButton = createButton("One pile fewer", () => changePileCount(-1), "minus");
  const addButton = createButton("One pile more", () => changePileCount(1), "plus");
  const doneButton = createButton("Play with these", () => onDone(draft));
  doneButton.classList.add("primary", "align-end");
  sideChoice.select(side);

  function getValidationError() {
    const [source, target] = [countBlocks(draft.source), countBlocks(draft.target)];
    if (source !== target) return `The source has ${source} and the target ${target}. Make them equal.`;
    return source < 1 || source > limits.blockCount ? `Use from 1 to ${limits.blockCount} blocks.` : "";
  }

  function setDraft(nextDraft) {
    draft = nextDraft;
    if (draft) {
      removeButton.disabled = draft.source.length <= 2;
      addButton.disabled = draft.source.length >= limits.pileCount;
      doneButton.disabled = Boolean(getValidationError());
    }
    onChange();
  }

  const createLabel = (text) => createElement("span", { class: "muted" }, text);
  return {
    node: createElement(
      "div",
      { class: "row" },
      sideChoice.node,
      createLabel("Piles"),
      removeButton,
      addButton,
      doneButton,
    ),
    setDraft,
    getDraft: () => draft,
    setHeight: (pile, height) => setDraft({ ...draft, [side]: draft[side].with(pile, height) }),
    getStatusText: () =>
      getValidationError() || `${countBlocks(draft.source)} blocks a side. Drag a pile up or down.`,
  };
}
