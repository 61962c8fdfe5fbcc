import assert from "node:assert/strict";
import { test } from "node:test";

import { getOutbox } from "../../otviz/ui/components/web/outbox.js";
import { loadPage } from "./fake_browser.js";

const DOCUMENT_ID = "1d:work-0";

/** Loads a page with one component. `batches` logs the events of each transmission. */
function createComponent({ documentId = DOCUMENT_ID, ...options } = {}) {
  const [page, outbox, batches] = [loadPage(options), getOutbox(), []];
  const channel = {
    key: "source",
    documentId,
    root: { isConnected: true },
    transmit: (events) => batches.push(events),
  };
  outbox.register(channel);
  return {
    ...page,
    outbox,
    channel,
    batches,
    sendEdit: (value) => outbox.enqueue(channel, "edit", value),
    listValues: () => batches.map((events) => events.map(({ value }) => value)),
    getAppliedIds: (index) => ({ [documentId]: { source: batches.at(-1).at(index).id } }),
  };
}

test("each transmission has every unacknowledged event, in order", () => {
  const { outbox, sendEdit, listValues, getAppliedIds } = createComponent();
  sendEdit(1);
  sendEdit(2);
  outbox.acknowledge(getAppliedIds(0));
  sendEdit(3);
  assert.deepEqual(listValues(), [[1], [1, 2], [2, 3]]);
});

test("an event is retried with exponential backoff until it is acknowledged", () => {
  const { outbox, batches, attributes, sendEdit, advanceTime, getAppliedIds } = createComponent();
  sendEdit(1);
  const counts = [1999, 1, 3999, 1].map((milliseconds) => (advanceTime(milliseconds), batches.length));
  assert.deepEqual(counts, [1, 2, 2, 3]);
  assert.ok(attributes.has("data-pending"));
  outbox.acknowledge(getAppliedIds(0));
  advanceTime(60_000);
  assert.deepEqual([batches.length, attributes.has("data-pending")], [3, false]);
});

test("enqueue copies the value", () => {
  const { sendEdit, listValues } = createComponent();
  const heights = [1];
  sendEdit(heights);
  heights[0] = 2;
  assert.deepEqual(listValues(), [[[1]]]);
});

test("an event is not delivered to another document in the same component", () => {
  const { outbox, channel, batches, sendEdit, advanceTime } = createComponent();
  sendEdit(1);
  outbox.register({ ...channel, documentId: "1d:scene-1" });
  advanceTime(60_000);
  assert.equal(batches.length, 1);
});

test("uncommitted events are replayed after a reload, once the server is ready", () => {
  const { outbox, storage, sendEdit, getAppliedIds } = createComponent();
  sendEdit(1);
  sendEdit(2);
  outbox.acknowledge(getAppliedIds(1));
  outbox.commit(getAppliedIds(0));

  const reloaded = createComponent({ storage });
  reloaded.sendEdit(3);
  reloaded.advanceTime(60_000);
  assert.deepEqual(reloaded.listValues(), []);
  reloaded.outbox.setServerState("ready");
  assert.deepEqual(reloaded.listValues(), [[2, 3]]);
  reloaded.outbox.commit(reloaded.getAppliedIds(1));
  assert.equal(storage.size, 0);
});

test("a link opened in the same tab discards the journal of its page", () => {
  const { storage, sendEdit } = createComponent();
  sendEdit(1);
  assert.equal(createComponent({ storage, url: "http://localhost/1d?p=3&v=1" }).outbox.hasUnapplied(), false);
});

test("rebase resends uncommitted events to the initial document of a new session", () => {
  const { outbox, channel, sendEdit, advanceTime, listValues, getAppliedIds } = createComponent({
    documentId: "1d:work-7",
  });
  sendEdit(1);
  outbox.acknowledge(getAppliedIds(0));
  outbox.rebase();
  outbox.register({ ...channel, documentId: DOCUMENT_ID });
  advanceTime(0);
  assert.deepEqual(listValues(), [[1], [1]]);
});

test("an oversized journal drops edits that the next edit replaces", () => {
  const { outbox, channel, storage, sendEdit } = createComponent();
  const [a, b, c] = [..."abc"].map((character) => character.repeat(400_000));
  sendEdit(a);
  sendEdit(b);
  outbox.enqueue(channel, "undo", true);
  sendEdit(c);
  const reloaded = createComponent({ storage });
  reloaded.outbox.setServerState("ready");
  assert.deepEqual(
    reloaded.listValues()[0].map((value) => value[0] ?? value),
    ["b", true, "c"],
  );
});
