// The player of a sequence above its timeline, as a Streamlit component.
import { createElement } from "../../../../render/web/dom.js";
import { createPlayer } from "../../../../render/web/player/player.js";
import { createEmbeddedPlaylist, createPlaylist } from "../../../../render/web/player/playlist.js";
import { pauseForDownloads } from "../../../components/web/download_frame.js";
import { createEditTracker, defineComponent } from "../../../components/web/mount.js";
import { createStream } from "./stream.js";
import { createTimeline } from "./timeline.js";

export const render = defineComponent((root, send, { palette }) => {
  const editTracker = createEditTracker();
  const playerRoot = createElement("div", { class: "playlist" });
  const player = createPlayer(playerRoot, palette, (settings) => {
    editTracker.recordEdit(JSON.stringify(settings));
    send("settings", settings);
  });
  const { clock } = player;
  const timeline = createTimeline(clock, palette);
  root.append(playerRoot, timeline.node);
  let shown = null; // { sequence, playlist, stream, controller }
  let currentInputIndex = null;
  pauseForDownloads(root, clock, send);

  function showSequence(sequence) {
    // Before the new playlist exists, which would otherwise start by solving the step at the old time.
    if (shown && JSON.stringify(shown.sequence.labels) !== JSON.stringify(sequence.labels)) clock.seek(0);
    shown?.controller.abort();
    const controller = new AbortController();
    const stream = sequence.url && createStream(sequence.url, controller.signal, root);
    const summaries = sequence.summaries ?? Array(sequence.stepCount).fill(null);
    let startSolving;
    const firstStep = new Promise((resolve) => (startSolving = resolve));

    async function loadSummary(index) {
      summaries[index] ??= await stream.fetchSummary(index);
      timeline.drawTimeline();
    }

    async function loadStep(index) {
      const bytes = await stream.fetchAnimation(index);
      loadSummary(index).catch(() => {}); // `solveSteps` reports it.
      startSolving();
      return bytes;
    }

    /** The first step has the server to itself. Playback solves from the start, so this starts at the end. */
    async function solveSteps() {
      await firstStep;
      for (let index = summaries.length - 1; index >= 0 && root.isConnected; index--)
        await loadSummary(index);
    }

    const playlist = stream ? createPlaylist(sequence, loadStep) : createEmbeddedPlaylist(sequence);
    if (stream) solveSteps().catch((error) => controller.signal.aborted || timeline.showError(error));
    shown = { sequence, playlist, stream, controller };
    playerRoot.dataset.kind = sequence.kind;
    timeline.setSequence(sequence, summaries);
    player.showPlaylist(playlist, handleTime);
  }

  function handleTime() {
    const { sequence, playlist } = shown;
    if (playlist.error) timeline.showError(playlist.error);
    if (!clock.isBuffering) root.dataset.clip = sequence.id;
    timeline.drawTimeline();
    const { inputIndices, stepCount } = sequence;
    const index = inputIndices[Math.round(clock.t * stepCount) % inputIndices.length];
    if (index !== currentInputIndex)
      dispatchEvent(new CustomEvent("otviz-sequence-input", { detail: index }));
    currentInputIndex = index;
  }

  addEventListener("otviz-sequence-seek", function seekInput({ detail: index }) {
    if (!root.isConnected) return removeEventListener("otviz-sequence-seek", seekInput);
    const position = shown?.sequence.inputIndices.indexOf(index) ?? -1;
    if (position < 0) return;
    clock.seek(position / shown.sequence.stepCount);
    clock.pause();
  });

  return ({ sequence, isIdle, settings }) => {
    playerRoot.classList.toggle("idle", isIdle);
    timeline.node.hidden = !sequence;
    timeline.refreshTheme();
    player.refreshTheme();
    if (editTracker.isExternalChange(JSON.stringify(settings))) player.configure(settings);
    if (!sequence) return;
    if (sequence.id !== shown?.sequence.id) return showSequence(sequence);
    if (shown.stream) shown.stream.url = sequence.url;
    timeline.setSequence(sequence);
  };
});
