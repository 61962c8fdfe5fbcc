// Files to and from otviz/ui/features/decks/transfer.py.

/** The server has no room for a file. Its message is for the user. */
export class RefusalError extends Error {}

async function sendRequest(token, path, options = {}) {
  const response = await fetch(`session-files/${path}`, {
    ...options,
    headers: { "X-Otviz-Session": token },
  });
  if (response.status === 507) throw new RefusalError(await response.text());
  if (!response.ok) throw new Error(`The server answered ${response.status} for ${path}.`);
  return response;
}

export async function downloadFile(token, name) {
  return new Uint8Array(await (await sendRequest(token, name)).arrayBuffer());
}

/** `data` is a Blob or a Uint8Array. */
export async function uploadFile(token, name, data, chunkBytes) {
  const size = data.size ?? data.length;
  for (let offset = 0; offset === 0 || offset < size; offset += chunkBytes) {
    const body = new Blob([data.slice(offset, offset + chunkBytes)]);
    await sendRequest(token, `${name}?offset=${offset}&size=${size}`, { method: "PUT", body });
  }
}
