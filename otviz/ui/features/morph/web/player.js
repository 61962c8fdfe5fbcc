// The player as a Streamlit component.
import { createPlayer } from "../../../../render/web/player/player.js";
import { pauseForDownloads } from "../../../components/web/download_frame.js";
import { createEditTracker, defineComponent } from "../../../components/web/mount.js";

export const render = defineComponent((root, send, { palette }) => {
  const editTracker = createEditTracker();
  const player = createPlayer(root, palette, (settings) => {
    editTracker.recordEdit(JSON.stringify(settings));
    send("settings", settings);
  });
  let shownId = null;
  let hasLayout = false;
  pauseForDownloads(root, player.clock, send);
  root.addEventListener("layoutchange", handleLayoutChange);

  function handleLayoutChange() {
    const { host } = root.getRootNode();
    if (!host) return;
    const wasPinned = hasLayout && getComputedStyle(host).getPropertyValue("--is-pinned") === "1";
    hasLayout = true;
    // The page's styles cannot see into the component.
    const isLarge = host.toggleAttribute("data-large", root.matches(".photograph, .single-panel"));
    // A large player is not pinned above the editors, so it would leave the screen just as its result arrives.
    if (wasPinned && isLarge) root.scrollIntoView({ block: "nearest" });
  }

  return ({ animation, animationId, kind, isIdle, settings, detail = "none" }) => {
    root.dataset.kind = kind;
    root.classList.toggle("idle", isIdle);
    player.refreshTheme();
    if (editTracker.isExternalChange(JSON.stringify(settings))) player.configure(settings);
    if (animation && `${animationId} ${detail}` !== shownId) {
      shownId = `${animationId} ${detail}`;
      player.showAnimation(animation).then(() => {
        Object.assign(root.dataset, { clip: animationId, detail });
        handleLayoutChange();
      });
    }
  };
});
