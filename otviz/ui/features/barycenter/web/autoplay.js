// Animates the weights from the user's values through each one-hot vector and back.
import { lerp } from "../../../../render/web/theme.js";
import { createOneHot } from "./weight_geometry.js";

const SEGMENT_SECONDS = 2.1;
const HOLD_SECONDS = { start: 1.6, input: 0.35 };
const IDLE_DELAY_SECONDS = 15;

/** Calls `onMove(fractions)` on every animation frame while `isAllowed()` and `root` is connected. */
export function createAutoplay(root, isAllowed, onMove) {
  let keyframes = [];
  let segmentIndex = 0;
  let origin = null; // start of this segment, if it differs from its keyframe
  let seconds = 0; // since the start of this segment; negative during a hold
  let previousTime = null;
  let frameRequestId = 0;

  function advanceFrame(now) {
    const elapsedSeconds = Math.min(0.1, (now - (previousTime ?? now)) / 1000);
    previousTime = now;
    frameRequestId = root.isConnected && isAllowed() ? requestAnimationFrame(advanceFrame) : 0;
    if (!frameRequestId || (seconds += elapsedSeconds) < 0) return;
    const [from, to] = [origin ?? keyframes[segmentIndex], keyframes[(segmentIndex + 1) % keyframes.length]];
    if (seconds < SEGMENT_SECONDS) {
      const t = (1 - Math.cos((Math.PI * seconds) / SEGMENT_SECONDS)) / 2;
      return onMove(from.map((fraction, index) => lerp(fraction, to[index], t)));
    }
    [segmentIndex, origin] = [(segmentIndex + 1) % keyframes.length, null];
    seconds = -(segmentIndex ? HOLD_SECONDS.input : HOLD_SECONDS.start);
    onMove(to);
  }

  function requestFrame() {
    if (frameRequestId) return;
    previousTime = null;
    frameRequestId = requestAnimationFrame(advanceFrame);
  }

  return {
    /** Restarts from `userFractions`, after IDLE_DELAY_SECONDS if `isUserAction`. */
    restartAutoplay(userFractions, isUserAction) {
      const count = userFractions.length;
      const order = count === 4 ? [0, 1, 3, 2] : [...userFractions.keys()];
      const vertices = order.map((index) => createOneHot(count, index));
      const computeMidpoint = (index) =>
        vertices[index].map((fraction, other) => (fraction + vertices[(index + 1) % count][other]) / 2);
      keyframes = [userFractions, ...vertices, ...(count > 2 ? [computeMidpoint(count - 1)] : [])];
      [segmentIndex, origin, seconds] = [0, null, isUserAction ? -IDLE_DELAY_SECONDS : -0.3];
    },
    /** Continues from `fractions` to the next keyframe. */
    resumeFrom(fractions) {
      [origin, seconds] = [fractions, 0];
      requestFrame();
    },
    requestFrame,
  };
}
