// The playback clock, which advances t between 0 and 1.

const MORPH_SECONDS = 2.8;
const ENDPOINT_PAUSE_SECONDS = 0.392;

/**
 * Calls `onTick` at display rate while it plays and `root` is on the page. With `isLoop`, t = 1 is t = 0,
 * and playback neither pauses nor reverses. While `isBuffering`, t stands still.
 */
export function createClock(root, onTick) {
  const clock = { t: 0, playing: false, speed: 1, bounce: true, play, pause, seek };
  Object.assign(clock, { duration: MORPH_SECONDS, direction: 1, isLoop: false, isBuffering: false });
  let position = 0; // exceeds 0..1 during the pause at each end
  let frameRequestId = 0;

  function advanceTime(previousTimestamp, now) {
    if (!root.isConnected) return;
    const seconds = clock.isBuffering ? 0 : Math.min(0.1, (now - (previousTimestamp ?? now)) / 1000);
    const margin = ENDPOINT_PAUSE_SECONDS / clock.duration;
    if (!clock.bounce || clock.isLoop) clock.direction = 1;
    position += (clock.direction * clock.speed * seconds) / clock.duration;
    if (clock.isLoop) position = (position + 1) % 1;
    if (position > 1 + margin) [position, clock.direction] = clock.bounce ? [1, -1] : [-margin, 1];
    if (position < -margin) [position, clock.direction] = [0, 1];
    const t = Math.min(1, Math.max(0, position));
    if (t !== clock.t) {
      clock.t = t;
      onTick();
    }
    frameRequestId = requestAnimationFrame((next) => advanceTime(now, next));
  }

  function play() {
    pause();
    clock.playing = true;
    frameRequestId = requestAnimationFrame((now) => advanceTime(null, now));
    onTick();
  }

  function pause() {
    cancelAnimationFrame(frameRequestId);
    clock.playing = false;
    onTick();
  }

  function seek(t) {
    clock.t = position = t;
    clock.direction = 1;
    onTick();
  }

  // Presentation mode dispatches this event for the space bar.
  addEventListener("otviz-pause", function togglePlayback() {
    if (!root.isConnected) removeEventListener("otviz-pause", togglePlayback);
    else if (clock.playing) clock.pause();
    else clock.play();
  });
  return clock;
}
