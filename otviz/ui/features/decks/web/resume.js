// Chooses the stored records that a new session starts from. `records` are sorted newest first.
import { ROOM_BACKUP } from "./storage.js";
import { isSceneKind } from "./tab.js";

/**
 * A URL with values decides its own page, unless it names a scene. Everything else is this tab's last
 * record of its kind, or else the browser's latest own work. `launch` describes a deck given to `otviz`.
 */
export function selectRecords(records, { page, parameters, tabDigests, talk, launch }) {
  const isPresenting = parameters.has("scene");
  const sceneKinds = Object.keys(tabDigests).filter(
    (kind) => isPresenting && kind.startsWith(`scene-${talk?.id}-`),
  );
  const otherKinds = records.map(({ kind }) => kind).filter((kind) => !isSceneKind(kind));

  function selectRecord(kind) {
    if (kind === ROOM_BACKUP) return records.find((record) => record.kind === kind);
    const isAddressed = kind === page && !isPresenting;
    if (isAddressed && parameters.has("v")) return findRecord(records, kind, parameters.get("mine"));
    const tabRecord = findRecord(records, kind, tabDigests[kind]);
    if (tabRecord && (tabRecord.own || !isAddressed)) return { ...tabRecord, isFromThisTab: true };
    const latest = findLatestWork(records, kind, launch);
    return latest && { ...latest, isFromThisTab: false };
  }
  return [...new Set([page, ...sceneKinds, ...otherKinds])].map(selectRecord).filter(Boolean);
}

/** The record that another tab has made by editing this tab's deck, if there is one. */
export function findContinuedDeck(records, tabDigest, launch) {
  const start = findRecord(records, "deck", tabDigest);
  if (!start) return tabDigest ? undefined : findLatestWork(records, "deck", launch);
  let latest = start;
  for (const record of records.toReversed()) {
    const bases = records.filter(({ digest }) => digest === latest.digest);
    const continues =
      record.base === latest.digest || bases.some(({ continuedIn }) => continuedIn === record.slot);
    if (record.kind === "deck" && record.isWork && record.time > latest.time && continues) latest = record;
  }
  return latest.digest === start.digest ? undefined : latest;
}

function findRecord(records, kind, reference) {
  const matches = records.filter(
    (record) => record.kind === kind && [record.digest, record.slot].includes(reference),
  );
  return matches.find(({ own }) => own) ?? matches[0];
}

/** Under a launched deck, only decks that were edited from its file, or since the launch, count. */
function findLatestWork(records, kind, launch) {
  const isRelated = (record) =>
    kind !== "deck" || !launch || record.launchId === launch.id || record.launchDigest === launch.digest;
  const latest = records.find(
    (record) => record.kind === kind && record.own && !record.isSuperseded && isRelated(record),
  );
  return latest?.isWork ? latest : undefined;
}
