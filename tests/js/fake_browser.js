// The browser globals that the modules under test use.

// Node.js 18, which Debian 12 ships, lacks these.
Array.prototype.toReversed ??= function () {
  return [...this].reverse();
};
Array.prototype.toSorted ??= function (compare) {
  return [...this].sort(compare);
};

export const PAGE_URL = "http://localhost/1d?p=2&v=1";

/**
 * Installs the globals of a newly loaded page. Passing an earlier page's `storage` simulates a reload.
 * Timers run only in `advanceTime(milliseconds)`.
 */
export function loadPage({ url = PAGE_URL, storage = new Map() } = {}) {
  const [target, attributes, timers] = [new EventTarget(), new Set(), new Map()];
  let [now, lastTimerId] = [0, 0];
  const globals = {
    window: {},
    location: new URL(url),
    document: {
      documentElement: {
        dataset: {},
        toggleAttribute: (name, isSet) => attributes[isSet ? "add" : "delete"](name),
      },
    },
    sessionStorage: {
      getItem: (key) => storage.get(key) ?? null,
      setItem: (key, value) => storage.set(key, value),
      removeItem: (key) => storage.delete(key),
    },
    addEventListener: target.addEventListener.bind(target),
    dispatchEvent: target.dispatchEvent.bind(target),
    setTimeout(callback, delay = 0, ...parameters) {
      timers.set(++lastTimerId, { time: now + delay, run: () => callback(...parameters) });
      return lastTimerId;
    },
    clearTimeout: (id) => timers.delete(id),
  };
  for (const [name, value] of Object.entries(globals)) {
    Object.defineProperty(globalThis, name, { value, configurable: true, writable: true });
  }

  function advanceTime(milliseconds) {
    const endTime = now + milliseconds;
    for (;;) {
      const [id, timer] = [...timers].sort(([, a], [, b]) => a.time - b.time)[0] ?? [];
      if (!timer || timer.time > endTime) break;
      timers.delete(id);
      now = timer.time;
      timer.run();
    }
    now = endTime;
  }
  return { storage, attributes, advanceTime };
}
