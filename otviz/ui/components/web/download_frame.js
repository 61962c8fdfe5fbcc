// The download menu offers the frame on screen, so opening it pauses the player and reports its time.

export function pauseForDownloads(root, clock, send) {
  addEventListener("click", function holdFrame({ target }) {
    if (!root.isConnected) return removeEventListener("click", holdFrame);
    if (!target.closest?.(".st-key-downloads")) return;
    clock.pause();
    send("time", clock.t);
  });
}
