import assert from "node:assert/strict";
import { test } from "node:test";

import { createEditTracker } from "../../otviz/ui/components/web/mount.js";

test("a server revision is adopted once", () => {
  const filter = createEditTracker();
  assert.deepEqual(
    ["a", "a", "b", "a"].map((revision) => filter.isExternalChange(revision)),
    [true, false, true, true],
  );
});

test("late acknowledgements of local edits are not adopted", () => {
  const filter = createEditTracker();
  const [firstId, secondId] = [filter.recordEdit(), filter.recordEdit()];
  assert.deepEqual(
    [filter.isExternalChange("a", firstId), filter.isExternalChange("b", secondId)],
    [false, false],
  );
});

test("an acknowledgement covers earlier edits, so an undo to one of them is adopted", () => {
  const filter = createEditTracker();
  const [firstId, secondId] = [filter.recordEdit(), filter.recordEdit()];
  assert.deepEqual(
    [filter.isExternalChange("b", secondId), filter.isExternalChange("a", firstId)],
    [false, true],
  );
});

test("a server-side change discards the unacknowledged edits", () => {
  const filter = createEditTracker();
  filter.recordEdit("edit");
  assert.deepEqual([filter.isExternalChange("preset"), filter.isExternalChange("edit")], [true, true]);
});
