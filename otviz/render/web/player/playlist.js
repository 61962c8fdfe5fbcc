// The steps of a Playlist from otviz/render/playlist.py. Only those near the playhead are held.
import { unpackPayload } from "../payload.js";
import { decodeRasters } from "./primitives.js";

const BUFFER_SECONDS = 3;

/** `loadStep(index)` returns the packed animation of a step, or a promise of it. */
export function createPlaylist({ labels, stepCount, stepSeconds, isLoop }, loadStep) {
  const steps = new Map();
  const bufferedCount = Math.ceil(BUFFER_SECONDS / stepSeconds);
  let neededIndices = [];
  let isLoading = false;

  const playlist = {
    stepCount,
    isLoop,
    duration: stepCount * stepSeconds,
    error: null,
    onChange: () => {},
    findStepIndex: (t) => Math.min(stepCount - 1, Math.floor(t * stepCount)),
    formatTime: (t) => labels[Math.round(t * stepCount) % labels.length],
    requestStep,
  };

  /** Returns step `index` if it is decoded. Those after it in `direction` are loaded next. */
  function requestStep(index, direction, wraps) {
    const offsets = [...Array.from({ length: bufferedCount + 1 }, (_, offset) => offset), -1];
    neededIndices = offsets
      .map((offset) => index + direction * offset)
      .map((other) => (wraps ? (other + bufferedCount * stepCount) % stepCount : other))
      .filter((other) => other >= 0 && other < stepCount);
    for (const other of steps.keys()) if (!neededIndices.includes(other)) steps.delete(other);
    loadNextStep();
    return steps.get(index);
  }

  async function loadNextStep() {
    const index = neededIndices.find((other) => !steps.has(other));
    if (isLoading || playlist.error || index === undefined) return;
    isLoading = true;
    try {
      const animation = unpackPayload(await loadStep(index));
      await decodeRasters(animation);
      steps.set(index, animation);
    } catch (error) {
      playlist.error = error;
    }
    isLoading = false;
    playlist.onChange();
  }

  return playlist;
}

/** `data` comes from `pack_playlist`, and holds every step. */
export function createEmbeddedPlaylist(data) {
  return createPlaylist(data, (index) => data.steps[index]);
}
