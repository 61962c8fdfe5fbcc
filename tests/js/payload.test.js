import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync } from "node:zlib";

import { inflate, splitRows, unpackPayload } from "../../otviz/render/web/payload.js";

function packPayload(header, body) {
  const headerBytes = Buffer.from(JSON.stringify(header));
  return Uint8Array.from([
    ...new Uint8Array(Uint32Array.of(headerBytes.length).buffer),
    ...headerBytes,
    ...body,
  ]);
}

test("unpackPayload reads unaligned arrays from a view with any byte offset", () => {
  const header = {
    label: "Ω",
    missing: null,
    arrays: [
      { $array: "uint8", start: 0, stop: 1 },
      { $array: "float64", start: 1, stop: 17 },
    ],
  };
  const bytes = packPayload(header, [7, ...new Uint8Array(Float64Array.of(0.1, -2).buffer)]);
  for (let offset = 0; offset < 8; offset++) {
    const view = Uint8Array.from([...Array(offset).fill(255), ...bytes]).subarray(offset);
    const arrays = [Uint8Array.of(7), Float64Array.of(0.1, -2)];
    assert.deepEqual(unpackPayload(view), { label: "Ω", missing: null, arrays });
  }
});

test("inflate decodes zlib data", async () => {
  const bytes = Uint8Array.from({ length: 100_000 }, (_, index) => index % 251);
  assert.deepEqual(await inflate(deflateSync(bytes)), bytes);
});

test("splitRows returns row-major rows", () => {
  assert.deepEqual(splitRows(Float32Array.of(1, 2, 3, 4, 5, 6), 3), [
    [1, 2, 3],
    [4, 5, 6],
  ]);
  assert.deepEqual(splitRows(new Float32Array(), 3), []);
});
