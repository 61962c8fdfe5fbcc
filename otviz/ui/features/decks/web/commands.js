// Commands for otviz/ui/features/decks/commands.py. Like the events of outbox.js, each is repeated until the server
// has run it, and a deck edit is replayed after a reload unless its result is in the browser's storage.
import { getOutbox } from "../../../components/web/outbox.js";
import { readTabState, updateTabState } from "./tab.js";

const FIRST_RETRY_MS = 2000;
const MAX_RETRY_MS = 30_000;
const HANDSHAKES = ["takeOver", "resume"];
const DECK_EDITS = ["add", "retake", "write", "move", "remove"];
const VIEW_CAPTURES = ["add", "retake"];

export function createCommandQueue(send) {
  const { commands: journal = [], address } = readTabState();
  let commands = journal.filter(({ type }) => address === location.href || !VIEW_CAPTURES.includes(type));
  let lastId = Math.max(0, ...commands.map(({ id }) => id));
  let acknowledgedId = 0;
  let retryTimer = 0;

  const listUnacknowledged = () => commands.filter(({ id }) => id > acknowledgedId);
  const writeJournal = () =>
    updateTabState({ commands: commands.filter(({ type }) => DECK_EDITS.includes(type)) });

  function sendPending(retryMs = FIRST_RETRY_MS) {
    clearTimeout(retryTimer);
    if (!listUnacknowledged().length) return;
    getOutbox().flush(); // A command acts on the view with its latest stroke.
    send(listUnacknowledged());
    retryTimer = setTimeout(sendPending, retryMs, Math.min(2 * retryMs, MAX_RETRY_MS));
  }

  return {
    post(type, details = {}) {
      if (HANDSHAKES.includes(type))
        commands = commands.filter((command) => !HANDSHAKES.includes(command.type));
      lastId = Math.max(lastId + 1, acknowledgedId + 1, Date.now());
      commands.push({ id: lastId, type, ...details });
      sendPending();
      writeJournal();
    },
    /** With 0, for a new session, every command that is not committed is sent again. */
    acknowledge(id) {
      acknowledgedId = id;
      commands = commands.filter(({ type }) => !HANDSHAKES.includes(type));
    },
    commit(id) {
      commands = commands.filter((command) => command.id > id);
      writeJournal();
    },
    hasPending: (...types) => listUnacknowledged().some(({ type }) => types.includes(type)),
    hasUnacknowledged: () =>
      listUnacknowledged().some(({ type }) => !["refresh", "acknowledgeReply", ...HANDSHAKES].includes(type)),
  };
}
