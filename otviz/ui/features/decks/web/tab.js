// What one tab remembers across a reload.

const DIGESTS_KEY = "otviz-slots";
const STATE_KEY = "otviz-tab";

const readItem = (key) => JSON.parse(sessionStorage.getItem(key)) ?? {};

/** The digest of this tab's record, by kind. Release 0.1.0 stored the record's slot. */
export const readTabDigests = () => readItem(DIGESTS_KEY);

export function writeTabDigests(records) {
  const earlier = Object.entries(readTabDigests()).filter(([kind]) => !isSceneKind(kind));
  const current = records.map(({ kind, digest }) => [kind, digest]);
  sessionStorage.setItem(DIGESTS_KEY, JSON.stringify(Object.fromEntries([...earlier, ...current])));
}

export const isSceneKind = (kind) => kind.startsWith("scene-");

/** { token, address, talk, commands }: its server session, URL, talk and unstored deck edits. */
export const readTabState = () => readItem(STATE_KEY);

export function updateTabState(changes) {
  sessionStorage.setItem(STATE_KEY, JSON.stringify({ ...readTabState(), ...changes }));
}
