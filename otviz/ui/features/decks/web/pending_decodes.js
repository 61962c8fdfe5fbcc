// Figures decode their data through `createImageBitmap` and `Response` (render/web/payload.js), and then draw.

const waitForFrame = () => new Promise(requestAnimationFrame);

/** Returns `globals` for the figures' modules, and `waitUntilDrawn()` for the figures that use them. */
export function trackDecodes() {
  const pending = [];
  const trackPromise = (promise) => (pending.push(promise), promise);

  class TrackedResponse extends Response {
    arrayBuffer() {
      return trackPromise(super.arrayBuffer());
    }
  }

  async function waitUntilDrawn() {
    do {
      await Promise.allSettled(pending.splice(0));
      // A canvas gets its size in the first frame, and is drawn in the second.
      for (let frame = 0; frame < 3; frame++) await waitForFrame();
    } while (pending.length);
  }

  const globals = {
    createImageBitmap: (...parameters) => trackPromise(createImageBitmap(...parameters)),
    Response: TrackedResponse,
  };
  return { globals, waitUntilDrawn };
}
