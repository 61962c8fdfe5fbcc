// The user's work in IndexedDB. otviz/ui/features/decks/autosave.py makes the records.
// `records` holds the latest record of each slot and superseded ones, which bookmarks name.
// `files` holds their bytes by name, shared among them.
import { isSceneKind } from "./tab.js";

const MAX_SLOTS_PER_KIND = 20;
const MAX_SCENE_RECORDS = 200;
const MAX_SUPERSEDED_RECORDS = 500;
const MAX_SUPERSEDED_BYTES = 256 * 2 ** 20;
export const ROOM_BACKUP = "room-backup";

const awaitRequest = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

let connection = null;
let connectionCount = 0;

/** It changes when the connection has been lost, after which the database may be empty. */
export const getConnectionCount = () => connectionCount;

async function openDatabase() {
  const request = indexedDB.open("otviz", 1);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("records", { keyPath: "slot" });
    request.result.createObjectStore("files");
  };
  const database = await awaitRequest(request);
  database.onversionchange = () => database.close();
  connectionCount++;
  return database;
}

/** Browsers close the connections of background tabs, so a failure is tried once more on a new one. */
async function runTransaction(mode, operate, isRetry = false) {
  const opening = (connection ??= openDatabase());
  try {
    const transaction = (await opening).transaction(["records", "files"], mode);
    const completion = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    const stores = { records: transaction.objectStore("records"), files: transaction.objectStore("files") };
    const operation = operate(stores, isRetry).catch((error) => {
      if (!transaction.error) transaction.abort();
      throw error;
    });
    return (await Promise.all([operation, completion]))[0];
  } catch (error) {
    if (connection === opening) connection = null;
    opening.then((database) => database.close(), Boolean);
    if (isRetry) throw error;
    return runTransaction(mode, operate, true);
  }
}

const sortNewestFirst = (records) => records.sort((first, second) => second.time - first.time);

export const listRecords = () =>
  runTransaction("readonly", async ({ records }) => sortNewestFirst(await awaitRequest(records.getAll())));

export const readFile = (name) => runTransaction("readonly", ({ files }) => awaitRequest(files.get(name)));

export const deleteAllRecords = () =>
  runTransaction("readwrite", async ({ records, files }) => (records.clear(), files.clear()));

/**
 * Writes `changedRecords`, with their new files from `givenFiles`. If a file is neither given nor stored,
 * it writes nothing and returns the names of such files. `openRecords` are never evicted.
 */
export function writeRecords(changedRecords, givenFiles, openRecords) {
  return runTransaction("readwrite", async ({ records, files }, isRetry) => {
    const [oldRecords, oldNames] = await Promise.all(
      [records.getAll(), files.getAllKeys()].map(awaitRequest),
    );
    const storedNames = new Set(oldNames);
    const newNames = new Set(
      changedRecords.flatMap((record) => record.files).filter((name) => !storedNames.has(name)),
    );
    const missingNames = [...newNames].filter((name) => !givenFiles[name]);
    if (missingNames.length) return missingNames;

    const merged = mergeRecords(oldRecords, changedRecords);
    // The first attempt may have exceeded the quota.
    const retained = new Set(
      selectRetainedRecords(merged, openRecords, isRetry ? 2 ** 24 : MAX_SUPERSEDED_BYTES),
    );
    const retainedSlots = new Set([...retained].map(({ slot }) => slot));
    const retainedNames = new Set([...retained].flatMap((record) => record.files));
    oldRecords.forEach(({ slot }) => retainedSlots.has(slot) || records.delete(slot));
    oldNames.forEach((name) => retainedNames.has(name) || files.delete(name));
    oldRecords.forEach((record) => retained.delete(record));
    retained.forEach((record) => records.put(record));
    newNames.forEach((name) => files.put(givenFiles[name], name));
    return [];
  });
}

function mergeRecords(oldRecords, changedRecords) {
  const bySlot = new Map(oldRecords.map((record) => [record.slot, record]));
  for (const record of changedRecords) {
    const slot = record.kind === ROOM_BACKUP ? ROOM_BACKUP : record.slot;
    const previous = bySlot.get(slot);
    // Work that was only resumed does not become the latest.
    const isResumed =
      record.base === record.digest && oldRecords.some(({ digest }) => digest === record.digest);
    if (previous ? previous.digest === record.digest && previous.own === record.own : isResumed) continue;
    if (previous?.isWork && previous.digest !== record.digest) {
      const versionSlot = `version-${previous.digest}`;
      bySlot.set(versionSlot, { ...previous, slot: versionSlot, isSuperseded: true, continuedIn: slot });
    }
    bySlot.set(slot, { ...record, slot, time: Date.now() });
  }
  return [...bySlot.values()];
}

/** What was only opened never evicts what was made here, and a superseded record evicts only its like. */
function selectRetainedRecords(records, openRecords, maxSupersededBytes) {
  const digestsByGroup = {};
  const current = sortNewestFirst(records).filter(({ kind, own, isWork, digest, slot, isSuperseded }) => {
    if (openRecords.some((open) => open.digest === digest && open.kind === kind)) return true;
    if (isSuperseded) return false;
    const digests = (digestsByGroup[isSceneKind(kind) ? "scene" : [kind, own, isWork]] ??= new Set());
    if (digests.size < (isSceneKind(kind) ? MAX_SCENE_RECORDS : MAX_SLOTS_PER_KIND))
      digests.add(isWork ? digest : slot);
    return digests.has(isWork ? digest : slot);
  });
  const countedNames = new Set(current.flatMap((record) => record.files));
  let byteCount = 0;
  const superseded = records.filter(({ isSuperseded }) => isSuperseded).slice(0, MAX_SUPERSEDED_RECORDS);
  const fitting = superseded.filter((record) => {
    const sizes = record.sizes ?? [record.bytes];
    const addedBytes = record.files.reduce(
      (sum, name, index) => sum + (countedNames.has(name) ? 0 : (sizes[index] ?? 0)),
      0,
    );
    if (byteCount + addedBytes > maxSupersededBytes) return false;
    byteCount += addedBytes;
    record.files.forEach((name) => countedNames.add(name));
    return true;
  });
  return [...current, ...fitting];
}
