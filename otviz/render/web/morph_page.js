// The entry point of the standalone player page, for otviz/render/exports.py.
import { createElement } from "./dom.js";
import { unpackPayload } from "./payload.js";
import { createPlayer } from "./player/player.js";
import { createEmbeddedPlaylist } from "./player/playlist.js";

export function start(root, { animation, playlist, title, caption, mixture, settings, palette }) {
  const playerRoot = createElement("div");
  root.classList.toggle("geodesic-only", !mixture);
  root.dataset.kind = (animation ?? unpackPayload(playlist.steps[0])).kind;
  root.append(
    title && createElement("h1", {}, title),
    playerRoot,
    caption && createElement("p", {}, caption),
  );
  const player = createPlayer(playerRoot, palette);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", player.refreshTheme);
  player.configure(settings);
  if (playlist) player.showPlaylist(createEmbeddedPlaylist(playlist));
  else player.showAnimation(animation);
}
