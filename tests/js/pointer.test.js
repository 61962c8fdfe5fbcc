import assert from "node:assert/strict";
import { test } from "node:test";

import { addDragListeners, clamp, interpolatePoints } from "../../otviz/render/web/pointer.js";
import { loadPage } from "./fake_browser.js";

/** A scrollable element of 200 × 100 pixels at (100, 50). `calls` logs the callbacks as [name, x, y]. */
function createDragTarget({ names = ["start", "move", "end", "cancel"], overrides = {} } = {}) {
  const { advanceTime } = loadPage();
  globalThis.getComputedStyle = () => ({ touchAction: "pan-y" });
  const node = Object.assign(new EventTarget(), {
    getBoundingClientRect: () => ({ left: 100, top: 50, width: 200, height: 100 }),
    setPointerCapture() {},
    setAttribute() {},
  });
  const calls = [];
  const callbacks = names.map((name) => [
    name,
    (point) => calls.push(point ? [name, point.x, point.y] : [name]),
  ]);
  addDragListeners(node, { ...Object.fromEntries(callbacks), ...overrides }, { keys: true });
  const dispatch = (type, properties) => node.dispatchEvent(Object.assign(new Event(type), properties));
  const createPointer =
    (pointerType, pointerId = 1) =>
    (phase, clientX, clientY) =>
      dispatch(`pointer${phase}`, { pointerType, pointerId, clientX, clientY, button: 0, isPrimary: true });
  return { calls, advanceTime, dispatch, createPointer };
}

test("clamp limits a value to 0..1 or to the given bounds", () => {
  assert.deepEqual([clamp(-1), clamp(0.3), clamp(2), clamp(7, 2, 5), clamp(1, 2, 5)], [0, 0.3, 1, 5, 2]);
});

test("interpolatePoints excludes the start, includes the end and respects the spacing", () => {
  const [from, to] = [
    { x: 1, y: 1 },
    { x: 4, y: 5 },
  ];
  assert.deepEqual(interpolatePoints(from, to, 3), [{ x: 2.5, y: 3 }, to]);
  assert.deepEqual(interpolatePoints(from, to, 5), [to]);
  assert.deepEqual(interpolatePoints(from, from, 1), []);
});

test("a mouse drag reports clamped fractions and ignores other pointers", () => {
  const { calls, createPointer } = createDragTarget();
  const [mouse, pen] = [createPointer("mouse"), createPointer("pen", 2)];
  mouse("down", 150, 100);
  ["down", "move", "up"].forEach((phase) => pen(phase, 200, 60));
  mouse("move", 900, 0);
  mouse("up", 900, 0);
  mouse("move", 200, 100);
  assert.deepEqual(calls, [["start", 0.25, 0.5], ["move", 1, 0], ["end"]]);
});

test("returning false from start declines the drag", () => {
  const { calls, createPointer } = createDragTarget({ overrides: { start: () => false } });
  ["down", "move", "up"].forEach((phase) => createPointer("mouse")(phase, 150, 100));
  assert.deepEqual(calls, []);
});

test("a vertical touch is left to scrolling", () => {
  const { calls, createPointer, advanceTime } = createDragTarget();
  const touch = createPointer("touch");
  touch("down", 150, 100);
  touch("move", 152, 130);
  advanceTime(1000);
  touch("cancel", 152, 130);
  assert.deepEqual(calls, []);
});

test("a horizontal touch drags from its initial position and can be cancelled", () => {
  const { calls, createPointer } = createDragTarget();
  const touch = createPointer("touch");
  touch("down", 150, 100);
  touch("move", 200, 100);
  touch("cancel", 200, 100);
  assert.deepEqual(calls, [["start", 0.25, 0.5], ["move", 0.5, 0.5], ["cancel"]]);
});

test("a stationary touch calls tap if there is one, and otherwise starts a drag after a long press", () => {
  for (const [names, expected] of [
    [["start", "end", "tap"], "tap"],
    [["start", "end"], "start"],
  ]) {
    const { calls, createPointer, advanceTime } = createDragTarget({ names });
    createPointer("touch")("down", 150, 100);
    assert.deepEqual(calls, []);
    advanceTime(1000);
    if (expected === "tap") createPointer("touch")("up", 150, 100);
    assert.deepEqual(calls, [[expected, 0.25, 0.5]]);
  }
});

test("Enter starts and ends a drag that the arrow keys move", () => {
  const { calls, dispatch } = createDragTarget();
  for (const key of ["Enter", "ArrowRight", "Enter", "ArrowUp"]) dispatch("keydown", { key });
  assert.deepEqual(calls, [["start", 0.5, 0.5], ["move", 0.525, 0.5], ["end"]]);
});
