// The deck's panel: its scenes, its files, and the earlier work stored in this browser.
import { createButton, createElement } from "../../../../render/web/dom.js";
import { findSectionInView } from "./sections.js";
import { deleteAllRecords, listRecords } from "./storage.js";
import { createIconButton } from "./icons.js";

const REORDERING_COMMANDS = ["move", "remove", "undo", "open", "new", "openBuiltIn", "recall"];

function describeCurrentView() {
  const section = findSectionInView();
  const heading = document.querySelectorAll(".otviz-heading h1, .otviz-section h2")[section];
  return { section, title: heading?.textContent ?? "" };
}

export function createDeckPanel(session, limits, { startTalk, showProblem }) {
  const { postCommand } = session;
  // Commands name scenes by index, so a second click waits until the first has moved them.
  const createExclusiveSender = (type, details) => () =>
    session.hasPending(...REORDERING_COMMANDS) || postCommand(type, details);
  let selectedIndex = 0;
  let isPointerDown = false;
  const rows = [];
  // A touch moves the focus only after its pointerup, with its mouse events.
  addEventListener("mousedown", () => (isPointerDown = true), true);
  addEventListener("mouseup", () => (isPointerDown = false), true);

  function createTextField(tag, label, index, name) {
    const node = createElement(tag, {
      "aria-label": label,
      placeholder: label,
      maxlength: limits[name],
      class: name,
    });
    let timer = 0;
    const sendText = () => {
      if (timer) postCommand("write", { index, name, text: node.value.toWellFormed() });
      timer = clearTimeout(timer);
    };
    node.addEventListener("input", () => {
      clearTimeout(timer);
      timer = setTimeout(sendText, 300);
      if (index !== null) selectRow(index);
    });
    node.addEventListener("blur", sendText);
    addEventListener("pagehide", sendText);
    node.addEventListener("keydown", (event) => event.stopPropagation()); // Streamlit has one-key shortcuts
    const showText = (text) =>
      timer || session.hasPending("write") || node.value === text || (node.value = text);
    return { node, showText };
  }

  function selectRow(index) {
    selectedIndex = index;
    rows.forEach(({ node }, rowIndex) => node.classList.toggle("selected", rowIndex === index));
  }

  function createRow(index) {
    const fields = {
      title: createTextField("input", "Title", index, "title"),
      caption: createTextField("textarea", "A sentence for the audience", index, "caption"),
      notes: createTextField("textarea", "Speaker notes", index, "notes"),
    };
    const createMoveHandler = (newIndex) => () => (
      createExclusiveSender("move", { index, newIndex })(),
      selectRow(newIndex)
    );
    const upButton = createIconButton("Move up", createMoveHandler(index - 1), "up");
    const downButton = createIconButton("Move down", createMoveHandler(index + 1), "down");
    const isMoveButton = (target) => upButton.contains(target) || downButton.contains(target);
    const page = createButton("", () => postCommand("show", { index }));
    page.title = "Show this scene";
    const tools = [
      createButton("Present from here", () => startTalk(index)),
      createButton("Use current view", () => postCommand("retake", { index, section: findSectionInView() })),
      upButton,
      downButton,
      createIconButton("Delete", createExclusiveSender("remove", { index }), "clear"),
    ];
    const node = createElement(
      "li",
      // Selecting moves the rows, so it waits for the end of a click, which would otherwise miss its button.
      {
        onfocusin: () => isPointerDown || selectRow(index),
        onclick: ({ target }) => isMoveButton(target) || selectRow(index),
      },
      createElement("div", { class: "line" }, createElement("b", {}, index + 1), fields.title.node, page),
      createElement(
        "div",
        { class: "more" },
        fields.caption.node,
        fields.notes.node,
        createElement("div", {}, ...tools),
      ),
    );
    function showScene(scene, count) {
      Object.entries(fields).forEach(([name, textField]) => textField.showText(scene[name]));
      page.textContent = scene.page;
      node.classList.toggle("text-only", scene.isTextOnly);
      upButton.disabled = index === 0;
      downButton.disabled = index === count - 1;
    }
    return { node, showScene };
  }

  async function openFile() {
    const [file] = fileInput.files;
    if (file.size > (limits.deckMegabytes + 1) * 2 ** 20)
      showProblem(`A deck is limited to ${limits.deckMegabytes} MB.`);
    else await session.openDeckFile(file);
    fileInput.value = "";
  }

  async function listEarlierWork() {
    const records = (await listRecords()).filter(({ isWork, isSuperseded }) => isWork && !isSuperseded);
    const distinct = records.filter(
      ({ digest }, rowIndex) => records.findIndex((other) => other.digest === digest) === rowIndex,
    );
    const formatTime = (time) =>
      new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const createRecallHandler = (record) => () => session.recallRecord(record);
    const entries = distinct.map((record) =>
      createElement(
        "button",
        { onclick: createRecallHandler(record) },
        createElement("span", {}, record.label),
        formatTime(record.time),
      ),
    );
    earlierWorkList.replaceChildren(
      ...entries,
      entries.length ? createButton("Forget earlier work…", deleteEarlierWork) : "Nothing yet.",
    );
  }

  async function deleteEarlierWork() {
    if (!confirm("Delete the drawings, uploads and decks that this browser keeps? What is open stays."))
      return;
    await deleteAllRecords();
    session.rewriteRecords();
    earlierWorkSection.open = false;
  }

  const title = createTextField("input", "Deck title", null, "title");
  const list = createElement("ol", { "aria-label": "Scenes" });
  const emptyHint = createElement("p", {}, "Set up any page as you want to show it, then add it as a scene.");
  const addButton = createIconButton(
    "Add this view",
    () => (postCommand("add", describeCurrentView()), selectRow(rows.length)),
    "add",
    true,
  );
  const addTextButton = createButton("Add text", () => (postCommand("addText"), selectRow(rows.length)));
  addTextButton.title = "Add a scene of text alone, in Markdown and LaTeX";
  const undoButton = createIconButton("Undo", createExclusiveSender("undo"), "undo", true);
  const fileInput = createElement("input", { type: "file", hidden: "", onchange: openFile });
  const saveButton = createButton("Save", () => postCommand("save"));
  const notesOption = createElement("input", { type: "checkbox" });
  const notesLabel = createElement("label", {}, notesOption, "Include speaker notes in the HTML");
  const exportButton = createButton("Export HTML", () =>
    postCommand("export", { includeNotes: notesOption.checked }),
  );
  const status = createElement("p", { role: "status" });
  const earlierWorkList = createElement("div");
  const summary = createElement("summary", {}, "Earlier work in this browser");
  const earlierWorkSection = createElement(
    "details",
    { ontoggle: () => earlierWorkSection.open && listEarlierWork() },
    summary,
    earlierWorkList,
  );
  const builtInButtons = [
    createButton("Open the 20-minute introduction", () => postCommand("openBuiltIn", { name: "intro" })),
    createButton("Open the 90-minute course", () => postCommand("openBuiltIn", { name: "course" })),
  ];
  const files = [
    createButton("New", () => postCommand("new")),
    createButton("Open…", () => fileInput.click()),
    saveButton,
    exportButton,
  ];
  const fileButtons = createElement("div", { class: "files" }, ...files, fileInput);
  addButton.classList.add("primary");
  const node = createElement(
    "section",
    { class: "panel", "aria-label": "Deck", hidden: "" },
    title.node,
    createElement("div", { class: "actions" }, addButton, addTextButton, undoButton),
    emptyHint,
    list,
    createElement("footer", {}, status, fileButtons, notesLabel, ...builtInButtons, earlierWorkSection),
  );

  function showState({ deck, progress }) {
    const count = deck.scenes.length;
    const hasNewScene = count === rows.length + 1;
    while (rows.length < count) list.append((rows[rows.length] = createRow(rows.length)).node);
    rows.splice(count).forEach((row) => row.node.remove());
    deck.scenes.forEach((scene, index) => rows[index].showScene(scene, count));
    if (!session.hasPending("add", "addText")) selectRow(Math.max(0, Math.min(selectedIndex, count - 1)));
    if (hasNewScene) rows[selectedIndex].node.scrollIntoView({ block: "nearest" });
    title.showText(deck.title);
    status.textContent = progress;
    emptyHint.hidden = count > 0;
    undoButton.hidden = !deck.undoLabel;
    undoButton.title = deck.undoLabel;
    notesLabel.hidden = !deck.scenes.some(({ notes }) => notes);
    saveButton.disabled = !count;
    exportButton.disabled = !count || Boolean(progress);
  }
  return { node, showState };
}
