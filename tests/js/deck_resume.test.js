import assert from "node:assert/strict";
import { test } from "node:test";

import { findContinuedDeck, selectRecords } from "../../otviz/ui/features/decks/web/resume.js";
import "./fake_browser.js";

/** Creates records from [kind, digest, overrides] rows, which are sorted newest first. */
const createRecords = (...rows) =>
  rows.map(([kind, digest, overrides], index) => {
    return { kind, digest, slot: `slot-${digest}`, time: -index, own: true, isWork: true, ...overrides };
  });

function selectDigests(records, { query = "", ...context } = {}) {
  const defaults = { page: "1d", parameters: new URLSearchParams(query), tabDigests: {} };
  return selectRecords(records, { ...defaults, ...context }).map(({ digest }) => digest);
}

const RECORDS = createRecords(
  ["1d", "link", { own: false }],
  ["points", "cloud"],
  ["1d", "new"],
  ["1d", "old"],
  ["scene-talk-0", "scene"],
);

test("a new tab gets the user's latest work of each kind, the current page first", () => {
  assert.deepEqual(selectDigests(RECORDS), ["new", "cloud"]);
});

test("a tab's record takes precedence over newer work, by digest or by slot", () => {
  for (const reference of ["old", "slot-old"]) {
    assert.deepEqual(selectDigests(RECORDS, { tabDigests: { "1d": reference } }), ["old", "cloud"]);
  }
});

test("a record from a link does not replace the user's work at a bare URL", () => {
  assert.deepEqual(selectDigests(RECORDS, { tabDigests: { "1d": "link" } }), ["new", "cloud"]);
});

test("a URL with values restores only the record that it names for its page", () => {
  assert.deepEqual(selectDigests(RECORDS, { query: "mine=old&v=1" }), ["old", "cloud"]);
  assert.deepEqual(selectDigests(RECORDS, { query: "p=1&v=1" }), ["cloud"]);
});

test("scene records are restored only while their talk is presented", () => {
  const context = { tabDigests: { "scene-talk-0": "scene" }, talk: { id: "talk" }, query: "scene=1&v=1" };
  assert.deepEqual(selectDigests(RECORDS, context), ["new", "scene", "cloud"]);
  assert.deepEqual(selectDigests(RECORDS, { ...context, talk: { id: "other" } }), ["new", "cloud"]);
  assert.deepEqual(selectDigests(RECORDS, { ...context, query: "" }), ["new", "cloud"]);
});

test("superseded records are skipped, and a reset page hides earlier work", () => {
  const records = createRecords(
    ["1d", "a", { isSuperseded: true }],
    ["1d", "b"],
    ["points", "c", { isWork: false }],
    ["points", "d"],
  );
  assert.deepEqual(selectDigests(records), ["b"]);
});

test("a launched deck is replaced only by edits of its file or of its launch", () => {
  const records = createRecords(
    ["deck", "unrelated"],
    ["deck", "edited", { launchId: "first", launchDigest: "file" }],
  );
  assert.deepEqual(selectDigests(records, { launch: { id: "second", digest: "file" } }), ["edited"]);
  assert.deepEqual(selectDigests(records, { launch: { id: "first", digest: "other" } }), ["edited"]);
  assert.deepEqual(selectDigests(records, { launch: { id: "second", digest: "other" } }), []);
});

test("findContinuedDeck follows the chain of edits from the tab's deck", () => {
  const records = createRecords(
    ["deck", "unrelated"],
    ["deck", "c", { base: "b" }],
    ["deck", "b", { base: "a" }],
    ["deck", "a"],
  );
  const digests = ["a", "c", "deleted", undefined].map(
    (digest) => findContinuedDeck(records, digest)?.digest,
  );
  assert.deepEqual(digests, ["c", undefined, undefined, "unrelated"]);
});
