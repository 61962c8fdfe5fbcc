import assert from "node:assert/strict";
import { test } from "node:test";

import { getOutbox } from "../../otviz/ui/components/web/outbox.js";
import { createCommandQueue } from "../../otviz/ui/features/decks/web/commands.js";
import { updateTabState } from "../../otviz/ui/features/decks/web/tab.js";
import { loadPage, PAGE_URL } from "./fake_browser.js";

function createQueue(options) {
  const [page, batches] = [loadPage(options), []];
  const queue = createCommandQueue((commands) => batches.push(commands));
  return { ...page, queue, batches, listLastTypes: () => batches.at(-1).map(({ type }) => type) };
}

test("commands are retried in order until they are acknowledged", () => {
  const { queue, batches, advanceTime, listLastTypes } = createQueue();
  queue.post("add");
  queue.post("move", { offset: 1 });
  const [first, second] = batches.at(-1);
  assert.ok(first.id < second.id);
  assert.equal(second.offset, 1);
  queue.acknowledge(first.id);
  advanceTime(2000);
  assert.deepEqual(listLastTypes(), ["move"]);
  assert.deepEqual([queue.hasPending("add"), queue.hasPending("move")], [false, true]);
  queue.acknowledge(second.id);
  advanceTime(60_000);
  assert.deepEqual([batches.length, queue.hasUnacknowledged()], [3, false]);
});

test("a handshake replaces the previous handshake", () => {
  const { queue, listLastTypes } = createQueue();
  for (const type of ["takeOver", "write", "resume"]) queue.post(type);
  assert.deepEqual(listLastTypes(), ["write", "resume"]);
});

test("pending editor events are sent before a command", () => {
  const { queue, batches } = createQueue();
  const channel = {
    key: "source",
    documentId: "1d:work-0",
    root: { isConnected: true },
    transmit: () => batches.push("edit"),
  };
  getOutbox().register(channel);
  getOutbox().enqueue(channel, "edit", 1);
  queue.post("add");
  assert.deepEqual(
    batches.map((batch) => batch[0].type ?? batch),
    ["edit", "edit", "add"],
  );
});

test("a reload replays uncommitted deck edits, and view captures only at the same URL", () => {
  for (const [url, expected] of [
    [PAGE_URL, ["add", "write"]],
    ["http://localhost/points", ["write"]],
  ]) {
    const { queue, batches, storage } = createQueue();
    updateTabState({ address: PAGE_URL });
    for (const type of ["remove", "add", "export", "write"]) queue.post(type);
    queue.commit(batches[0][0].id);
    const reloaded = createQueue({ storage, url });
    reloaded.queue.post("resume");
    assert.deepEqual(reloaded.listLastTypes(), [...expected, "resume"]);
  }
});
