// Decodes the binary format of otviz/render/payload.py.

const ARRAY_TYPES = { uint8: Uint8Array, float32: Float32Array, float64: Float64Array };

export function unpackPayload(bytes) {
  const bodyStart = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  const body = bytes.subarray(bodyStart);
  const arrays = new Map(); // References to one range of `body` resolve to one array.
  return JSON.parse(new TextDecoder().decode(bytes.subarray(4, bodyStart)), (_, value) => {
    if (!value?.$array) return value;
    const { $array: type, start, stop } = value;
    const key = `${type} ${start} ${stop}`;
    // The copy starts a new buffer, which gives typed arrays the alignment that they need.
    if (!arrays.has(key))
      arrays.set(key, new ARRAY_TYPES[type](new Uint8Array(body.subarray(start, stop)).buffer));
    return arrays.get(key);
  });
}

export async function inflate(bytes) {
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

export function decodeImage(bytes) {
  return createImageBitmap(new Blob([bytes]));
}

/** Splits the typed array `values` into rows of length `columnCount`. */
export function splitRows(values, columnCount) {
  return Array.from({ length: values.length / columnCount }, (_, row) =>
    Array.from(values.subarray(row * columnCount, (row + 1) * columnCount)),
  );
}
