// Writes each server state's records to the browser's storage, and then lets the URL name them.
import { getOutbox } from "../../../components/web/outbox.js";
import { getConnectionCount, writeRecords } from "./storage.js";
import { updateTabState, writeTabDigests } from "./tab.js";
import { downloadFile } from "./transfer.js";

const RETRY_MS = 3000;

/** `onStorageError` is called when the browser refuses to store. The write is then tried again. */
export function createAutosave(commands, onStorageError) {
  const writtenBySlot = new Map();
  let writtenOnConnection = 0;
  let inlineFiles = {};
  let latestState = null;
  let addressState = null;
  let writing = Promise.resolve();
  let retryTimer = 0;

  const describeVersion = ({ digest, own }) => `${digest} ${own}`;

  /** Returns whether the records are stored. The server may be away, or have moved on to other files. */
  async function storeRecords({ records, token, launch }) {
    if (writtenOnConnection !== getConnectionCount()) writtenBySlot.clear();
    const changed = records.filter((record) => writtenBySlot.get(record.slot) !== describeVersion(record));
    const stamped = changed.map((record) => ({ ...record, launchId: launch?.id }));
    const connectionBefore = getConnectionCount();
    const missingNames = changed.length ? await writeRecords(stamped, inlineFiles, records) : [];
    if (missingNames.length) {
      try {
        for (const name of missingNames) inlineFiles[name] = await downloadFile(token, name);
      } catch {
        return false;
      }
      return storeRecords({ records, token, launch });
    }
    changed.forEach((record) => writtenBySlot.set(record.slot, describeVersion(record)));
    writtenOnConnection = connectionBefore || getConnectionCount();
    return writtenOnConnection === getConnectionCount() || storeRecords({ records, token, launch });
  }

  async function writeState(state) {
    if (state !== latestState) return;
    clearTimeout(retryTimer);
    const isStored = await storeRecords(state).catch(() => (onStorageError(), false));
    // The URL, the tab's digests and the journals change together, so a reload finds them consistent.
    if (isStored || !state.query.includes("mine=")) updateAddress((addressState = state));
    if (!isStored) {
      retryTimer = setTimeout(() => scheduleWrite(latestState), RETRY_MS);
      return;
    }
    writeTabDigests(state.records);
    commands.commit(state.lastCommandId);
    getOutbox().commit(state.appliedEventIds);
    if (state === latestState) inlineFiles = {};
  }

  function scheduleWrite(state) {
    latestState = state;
    Object.assign(inlineFiles, state.files);
    writing = writing.then(() => writeState(state));
  }

  // A late request for another page is redirected back, in a run whose state is equal and so is not sent.
  addEventListener("otviz-pushstate", () => addressState && updateAddress(addressState));

  return {
    scheduleWrite,
    waitUntilIdle: () => writing,
    rewriteRecords: () => (writtenBySlot.clear(), scheduleWrite(latestState)),
  };
}

function updateAddress({ path, query, talk }) {
  const isOtherPage = !location.pathname.endsWith(`/${path}`);
  if (!isOtherPage && location.search + location.hash !== `?${query}`)
    history.replaceState(null, "", `?${query}`);
  const tabTalk = talk && {
    id: talk.id,
    isIntroduction: talk.isIntroduction,
    sceneCount: talk.scenes.length,
  };
  updateTabState({ address: location.href, talk: tabTalk });
}
