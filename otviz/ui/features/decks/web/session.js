// Joins this tab to a server session: the handshake, the connection's state, and files on their way there.
import { getOutbox } from "../../../components/web/outbox.js";
import { createAutosave } from "./autosave.js";
import { createCommandQueue } from "./commands.js";
import { findContinuedDeck, selectRecords } from "./resume.js";
import { listRecords, readFile } from "./storage.js";
import { readTabDigests, readTabState, updateTabState } from "./tab.js";
import { RefusalError, uploadFile } from "./transfer.js";

const STORAGE_FAILED = "This browser cannot keep your work through a reload. Add it to a deck and save that.";
const SERVER_AWAY =
  "The server is not answering. What you asked for is kept, and is done as soon as it is back.";
const STILL_STORED = "Your work is safe under Deck → Earlier work in this browser.";
const UPLOAD_RETRY_MS = 2000;
const STATUS_DELAY_MS = 500;

/** `onServerState` gets each run's state once the server has this tab's work. `onStatus("")` ends a status. */
export function createSession(send, limits, { onServerState, onProblem, onStatus }) {
  const outbox = getOutbox();
  const previousTab = readTabState();
  const commands = createCommandQueue(send);
  const autosave = createAutosave(commands, reportStorageError);
  let state = null;
  let handshakeToken = null;
  let isSendingRecords = false;
  let isConnected = true;
  let isReady = false;
  let wasEverReady = false;
  let hasReportedStorageError = false;
  let transferCount = 0;

  function reportStorageError() {
    if (!hasReportedStorageError) onProblem(STORAGE_FAILED);
    hasReportedStorageError = true;
    return [];
  }

  function updateStatus() {
    const isWaiting = wasEverReady && !isReady && (commands.hasUnacknowledged() || outbox.hasUnapplied());
    onStatus(
      isWaiting && !isConnected ? SERVER_AWAY : transferCount ? "Sending your work to the server…" : "",
    );
  }

  function setReady(value) {
    isReady = value;
    wasEverReady ||= value;
    if (wasEverReady) outbox.setServerState(value ? "ready" : "away");
    updateStatus();
  }

  async function uploadFiles(token, names, read) {
    transferCount++;
    setTimeout(updateStatus, STATUS_DELAY_MS);
    try {
      await Promise.all(
        names.map(async (name) => uploadFile(token, name, (await read(name)) ?? [], limits.chunkBytes)),
      );
    } finally {
      transferCount--;
      if (!transferCount) updateStatus();
    }
  }

  /** The server is sent every record that it has room for, and the user is told of any other. */
  async function resumeFromRecords({ token, page, launch }) {
    await autosave.waitUntilIdle();
    const { search, hash } = location;
    const { talk = null } = readTabState();
    const context = {
      page,
      parameters: new URLSearchParams(search),
      tabDigests: readTabDigests(),
      talk,
      launch,
    };
    const [records, sentNames] = [[], new Set()];
    let refusal = "";
    for (const record of selectRecords(await listRecords().catch(reportStorageError), context)) {
      try {
        await uploadFiles(
          token,
          record.files.filter((name) => !sentNames.has(name)),
          readFile,
        );
        record.files.forEach((name) => sentNames.add(name));
        records.push(record);
      } catch (error) {
        if (error instanceof DOMException) reportStorageError();
        else if (error instanceof RefusalError) refusal = `${error.message} ${STILL_STORED}`;
        else return setTimeout(() => state.token === token && resumeFromRecords(state), UPLOAD_RETRY_MS);
      }
    }
    if (state.token !== token) return;
    outbox.rebase();
    const address = { search: search.slice(1), fragment: hash.slice(1) };
    commands.post("resume", { ...address, records, talk, isReconnect: wasEverReady, refusal });
  }

  function continueHandshake() {
    setReady(false);
    if (state.token !== handshakeToken) {
      [handshakeToken, isSendingRecords] = [state.token, false];
      commands.acknowledge(0);
      const isReload = !wasEverReady && previousTab.token && previousTab.address === location.href;
      if (isReload) return commands.post("takeOver", { token: previousTab.token });
    } else if (isSendingRecords || !state.hasTakeoverFailed) return;
    isSendingRecords = true;
    resumeFromRecords(state);
  }

  function receiveServerState() {
    if (!window.otvizServerState || window.otvizServerState === state) return;
    state = window.otvizServerState;
    if (!state.isResumed) return continueHandshake();
    const isFirst = !wasEverReady;
    updateTabState({ token: state.token });
    commands.acknowledge(state.lastCommandId);
    outbox.acknowledge(state.appliedEventIds);
    autosave.scheduleWrite(state);
    setReady(isConnected);
    onServerState(state);
    if (isFirst) followDeck();
  }

  async function postWithFiles(names, read, type, details) {
    try {
      await uploadFiles(state.token, names, read);
      postCommand(type, details);
    } catch (error) {
      onProblem(
        error instanceof RefusalError
          ? error.message
          : "The server is not answering. Try again when it is back.",
      );
    }
  }

  const recallRecord = (record, isContinued = false) =>
    postWithFiles(record.files, readFile, "recall", { record, isContinued });

  /** Two tabs on one deck would otherwise each hide the other's scenes. */
  async function followDeck() {
    await autosave.waitUntilIdle();
    const records = await listRecords().catch(() => []);
    const isBusy =
      !isReady ||
      state.talk ||
      transferCount ||
      commands.hasUnacknowledged() ||
      commands.hasPending("recall");
    const digest = state.records?.find(({ kind }) => kind === "deck")?.digest;
    const continued = !isBusy && findContinuedDeck(records, digest, state.launch);
    if (continued) recallRecord(continued, true);
  }

  function postCommand(type, details) {
    commands.post(type, details);
    updateStatus();
  }

  // After a restart Streamlit reconnects without a run, so a command has to ask for the server's state.
  const app = document.querySelector("[data-test-connection-state]");
  new MutationObserver(() => {
    const wasConnected = isConnected;
    isConnected = app.dataset.testConnectionState === "CONNECTED";
    if (!isConnected) setReady(false);
    else if (!wasConnected) postCommand("refresh");
  }).observe(app, { attributeFilter: ["data-test-connection-state"] });

  addEventListener("otviz-server-state", receiveServerState);
  addEventListener("otviz-event", updateStatus);
  addEventListener("focus", followDeck);
  addEventListener("pagehide", () => updateTabState({ address: location.href }));
  queueMicrotask(receiveServerState);

  return {
    postCommand,
    recallRecord,
    hasPending: commands.hasPending,
    rewriteRecords: autosave.rewriteRecords,
    openDeckFile: (file) => postWithFiles(["opened-deck"], () => file, "open", { fileName: "opened-deck" }),
  };
}
