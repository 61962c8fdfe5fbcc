// Share, Deck and Present, in the same corner of every page.
import { createElement, downloadFileContent } from "../../../../render/web/dom.js";
import { unpackPayload } from "../../../../render/web/payload.js";
import { applyTheme } from "../../../../render/web/theme.js";
import { createDeckPanel } from "./panel.js";
import { scrollToSection } from "./sections.js";
import { createSession } from "./session.js";
import { createSharePopover } from "./share.js";
import { createIconButton } from "./icons.js";
import { readTabState } from "./tab.js";
import { createTalkControls, enterFullScreen } from "./talk.js";

const PROTOCOL_VERSION = 3;

// The controls are attached to the document, so they persist when Streamlit unmounts this component.
export function render({ data, setTriggerValue }) {
  // A tab that was opened before the server's upgrade speaks another protocol. Its work is stored.
  if (window.otvizControls && window.otvizControls.protocolVersion !== PROTOCOL_VERSION)
    return location.reload();
  window.otvizSendCommands = (commands) => setTriggerValue("events", commands);
  window.otvizControls ??= createControls(unpackPayload(data));
  window.otvizControls.refreshTheme();
}

/** The result column, which follows the editors' many buttons, or else the scene's title. */
function findPresentedFigure() {
  const candidates = document.querySelectorAll(
    '.st-key-scene-title, .st-key-result, [class*="st-key-editor-columns"] > :last-child',
  );
  return [...candidates].findLast((element) => element.offsetParent);
}

function createControls({ styles, limits, introductionSceneCount, palette }) {
  let deck = { title: "", scenes: [] };
  let handledReplyId = null;
  let shownSceneIndex = null;
  let isRoomGuest = false;

  const sendCommands = (commands) => window.otvizSendCommands(commands);
  const session = createSession(sendCommands, limits, {
    onServerState: handleServerState,
    onProblem: showProblem,
    onStatus: showStatus,
  });
  const panel = createDeckPanel(session, limits, { startTalk, showProblem });
  const share = createSharePopover();
  const talk = createTalkControls((index) => session.postCommand("present", { index }), {
    findFigure: findPresentedFigure,
    onStop: stopTalk,
  });
  const noticeText = createElement("p", { role: "alert" });
  const dismissButton = createIconButton("Dismiss", () => (notice.hidden = true), "close");
  const notice = createElement("div", { class: "notice", hidden: "" }, noticeText, dismissButton);
  const status = createElement("p", { class: "notice status", role: "status", hidden: "" });
  const deckButton = createIconButton("Deck", () => showPanel(panel.node.hidden), "deck", true);
  const sceneCountBadge = deckButton.appendChild(createElement("small"));
  const presentButton = createIconButton("Present", () => startTalk(0), "present", true);
  const shareButton = createIconButton("Share", toggleShare, "share", true);
  const bar = createElement("div", { class: "bar", hidden: "" }, shareButton, deckButton, presentButton);
  const root = createElement(
    "div",
    { class: "otviz" },
    bar,
    share.node,
    panel.node,
    talk.node,
    status,
    notice,
  );
  const host = document.body.appendChild(createElement("div"));
  host.attachShadow({ mode: "open" }).append(createElement("style", {}, styles), root);
  addEventListener("pointerdown", ({ target }) => target === host || (share.node.hidden = true));
  addEventListener("keydown", ({ key }) => key === "Escape" && showPanel(false), true);
  addEventListener("otviz-popstate", handleHistoryNavigation);

  // A talk's keys work before the server has answered, after a reload too. Its commands wait in their queue.
  const sceneNumber = Number(new URLSearchParams(location.search).get("scene"));
  const { talk: previousTalk } = readTabState();
  if (sceneNumber && previousTalk) showPendingTalk(previousTalk.sceneCount, sceneNumber - 1);

  /** The layout changes with the controls: a scene's title arrives a whole run before the server state. */
  function showTalk(scenes, index) {
    document.documentElement.toggleAttribute("data-presenting", index !== null);
    bar.hidden = index !== null || isRoomGuest;
    talk.showScene(scenes, index);
  }

  function showPendingTalk(sceneCount, index) {
    showTalk(Array(sceneCount).fill({}), Math.min(index, sceneCount - 1));
  }

  function showProblem(text) {
    noticeText.textContent = text;
    notice.hidden = false;
  }

  function showStatus(text) {
    status.textContent = text;
    status.hidden = !text;
  }

  function showPanel(isOpen) {
    panel.node.hidden = !isOpen;
    share.node.hidden = true;
    deckButton.setAttribute("aria-expanded", isOpen);
    document.documentElement.toggleAttribute("data-deck-open", isOpen);
  }

  function toggleShare() {
    if (share.node.hidden) session.postCommand("share");
    share.node.hidden = true;
  }

  /** With no deck yet, it presents the introduction. */
  function startTalk(index) {
    showPanel(false);
    enterFullScreen();
    showPendingTalk(deck.scenes.length || introductionSceneCount, index);
    session.postCommand("present", { index });
  }

  function stopTalk() {
    if (document.fullscreenElement) document.exitFullscreen();
    session.postCommand("present", { index: null });
  }

  /** Back ends a talk as Esc does. Streamlit must not see it, or its change of page would drop the command. */
  function handleHistoryNavigation(event) {
    if (talk.node.hidden) return;
    event.preventDefault();
    stopTalk();
  }

  function handleReply({ id, problem, link, file, suffix, openPanel, scrollTo }) {
    handledReplyId = id;
    notice.hidden = true;
    if (problem) showProblem(problem);
    if (link) share.showLink(link);
    if (openPanel) {
      showPanel(true);
      presentButton.focus();
    }
    if (scrollTo !== undefined) scrollToSection(scrollTo);
    if (file) downloadFileContent(file, (deck.title || "deck") + suffix);
    if (file || link) session.postCommand("acknowledgeReply", { replyId: id });
  }

  function handleServerState(state) {
    const sceneIndex = state.talk?.index ?? null;
    deck = state.deck;
    isRoomGuest = state.isGuest && state.page === "room";
    deckButton.hidden = presentButton.hidden = state.isGuest;
    sceneCountBadge.textContent = deck.scenes.length || "";
    presentButton.title = deck.scenes.length
      ? "Present the deck"
      : "Present the introduction to optimal transport";
    panel.showState(state);
    if (!session.hasPending("present")) showTalk(state.talk?.scenes ?? [], sceneIndex);
    if (sceneIndex !== shownSceneIndex) scrollToSection(0);
    shownSceneIndex = sceneIndex;
    if (state.reply.id && state.reply.id !== handledReplyId) handleReply(state.reply);
    refreshTheme();
  }

  function refreshTheme() {
    const { color, fontFamily } = getComputedStyle(document.querySelector(".stApp"));
    Object.assign(host.style, { color, fontFamily });
    applyTheme(root, palette);
  }
  return { refreshTheme, protocolVersion: PROTOCOL_VERSION };
}
