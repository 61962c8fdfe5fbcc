// Delivers components' events to otviz/ui/components/component.py. Streamlit drops an event that meets a rerun or a
// restart, so each is repeated until the server has applied it, and is journaled in sessionStorage until
// the result is in the browser's storage. After a reload the journal is replayed.

const JOURNAL_KEY = "otviz-outbox";
const FIRST_RETRY_MS = 2000;
const MAX_RETRY_MS = 30_000;
const MAX_JOURNAL_LENGTH = 1_000_000; // characters; sessionStorage holds about five times as many
const WHOLE_VALUE_EVENTS = ["edit", "settings"]; // a later one makes an earlier one redundant
const INITIAL_DOCUMENT_ID = "work-0";

/** Each component has its own copy of this module, so the one outbox is kept on the window. */
export const getOutbox = () => (window.otvizOutbox ??= createOutbox());

function createOutbox() {
  const flags = document.documentElement.dataset;
  const channels = new Map();
  const transmitted = new WeakSet();
  let [events, journalAddress] = readJournal();
  let appliedEventIds = {};
  let lastId = Math.max(0, ...events.map(({ id }) => id));
  let retryTimer = 0;
  // Replayed events need the stored work under them, and new ones must not overtake them.
  let isPaused = events.length > 0;

  const isApplied = ({ id, key, documentId }, applied = appliedEventIds) =>
    id <= (applied[documentId]?.[key] ?? 0);
  const isShown = ({ key, documentId }) =>
    channels.get(key)?.root.isConnected && channels.get(key).documentId === documentId;
  const listUnapplied = () => events.filter((event) => isShown(event) && !isApplied(event));

  function updatePendingFlag() {
    const isPending = listUnapplied().some(({ name }) => name !== "settings");
    document.documentElement.toggleAttribute("data-pending", isPending);
  }

  /** Sends every unapplied event, since a new request stops the run that would have applied the others. */
  function flush(retryMs = FIRST_RETRY_MS) {
    clearTimeout(retryTimer);
    updatePendingFlag();
    const unapplied = listUnapplied();
    if (isPaused || !unapplied.length) return;
    for (const key of new Set(unapplied.map((event) => event.key))) {
      channels.get(key).transmit(unapplied.filter((event) => event.key === key));
    }
    unapplied.forEach((event) => transmitted.add(event));
    retryTimer = setTimeout(flush, retryMs, Math.min(2 * retryMs, MAX_RETRY_MS));
  }

  function writeJournal() {
    if (!events.length) return sessionStorage.removeItem(JOURNAL_KEY);
    if (JSON.stringify(events).length > MAX_JOURNAL_LENGTH) events = removeRedundantEvents(events);
    try {
      sessionStorage.setItem(JOURNAL_KEY, JSON.stringify({ address: location.href, events }));
    } catch {
      sessionStorage.removeItem(JOURNAL_KEY); // Too large to journal; the events are still delivered.
    }
  }

  // A link that was opened in place of the view has its own document.
  if (journalAddress !== location.href && new URLSearchParams(location.search).has("v")) {
    events = events.filter(({ documentId }) => !documentId.startsWith(`${getPageName()}:`));
  }
  addEventListener("pagehide", writeJournal);

  return {
    flush,
    hasUnapplied: () => listUnapplied().length > 0,
    register(channel) {
      channels.set(channel.key, channel);
      updatePendingFlag();
      const isWaiting = (event) => event.key === channel.key && !transmitted.has(event);
      if (listUnapplied().some(isWaiting)) setTimeout(flush);
    },
    enqueue({ key, documentId }, name, value) {
      lastId = Math.max(lastId + 1, Date.now());
      // A copy, since editors change their arrays in place.
      events.push({ id: lastId, key, documentId, name, value: JSON.parse(JSON.stringify(value)) });
      flush();
      writeJournal();
      dispatchEvent(new Event("otviz-event"));
    },
    /** `state` is "away", or "ready" once the server has this tab's work. */
    setServerState(state) {
      if (flags.server === state) return;
      const wasPaused = isPaused;
      flags.server = state;
      isPaused = state !== "ready";
      if (wasPaused) flush();
    },
    /** `applied` has the last applied id by document and component. */
    acknowledge(applied) {
      appliedEventIds = applied;
      updatePendingFlag();
    },
    /** Drops the events whose result is stored, and those of documents that are no longer open. */
    commit(applied) {
      const isClosed = (event) => !(event.documentId in appliedEventIds || isShown(event));
      events = events.filter((event) => !isApplied(event, applied) && !isClosed(event));
      writeJournal();
    },
    /** For a new session, which starts from the stored records under new document ids. */
    rebase() {
      appliedEventIds = {};
      events = events.map((event) => ({
        ...event,
        documentId: event.documentId.replace(/work-.*/, INITIAL_DOCUMENT_ID),
      }));
    },
  };
}

const getPageName = () => window.otvizServerState?.page ?? (location.pathname.split("/").at(-1) || "images");

function readJournal() {
  const { events = [], address } = JSON.parse(sessionStorage.getItem(JOURNAL_KEY)) ?? {};
  return [events.filter(({ documentId }) => documentId), address];
}

function removeRedundantEvents(events) {
  return events.filter((event, index) => {
    const next = events.find((later, laterIndex) => laterIndex > index && later.key === event.key);
    const isReplaced = next?.name === event.name && next.documentId === event.documentId;
    return !(isReplaced && WHOLE_VALUE_EVENTS.includes(event.name));
  });
}
