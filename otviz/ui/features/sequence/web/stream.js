// Fetches a sequence's steps from otviz/ui/features/sequence/streaming.py.

const RETRY_MS = 1000;

/** It stops with `signal`, or when `root` leaves the page. Assign a new address to its `url`. */
export function createStream(url, signal, root) {
  const stream = { url, fetchAnimation, fetchSummary };

  /** A step that the server cannot solve is an error. After a restart or a lost connection, it retries. */
  async function fetchBody(path, readBody) {
    for (;;) {
      const response = await fetch(`${stream.url}/${path}`, { signal }).catch(() => null);
      if (response?.status === 422) throw new Error(await response.text());
      if (response?.status === 500) throw new Error("This step could not be solved.");
      const body = response?.ok && (await readBody(response).catch(() => null));
      if (body) return body;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      if (signal.aborted || !root.isConnected) throw new Error("The sequence was closed.");
    }
  }

  async function fetchAnimation(index) {
    return new Uint8Array(await fetchBody(`${index}/animation`, (response) => response.arrayBuffer()));
  }

  function fetchSummary(index) {
    return fetchBody(`${index}/summary`, (response) => response.json());
  }

  return stream;
}
