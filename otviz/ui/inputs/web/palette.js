// The editor for a picture whose colors are used. It shows the picture, and has no drawing tools.
import { decodeImage } from "../../../render/web/payload.js";
import { defineEditor } from "./editor.js";

export const render = defineEditor(() => {
  let image = null;
  let loadQueue = Promise.resolve();

  async function loadContent(content) {
    image = content.image && (await decodeImage(content.image));
  }

  return {
    kind: "palette",
    hint: "Upload a picture, or pick an example",
    tools: [],
    loadContent: (content) => (loadQueue = loadQueue.then(() => loadContent(content))),
    drawContent({ context, width: side }) {
      if (!image) return;
      const scale = side / Math.max(image.width, image.height);
      const [width, height] = [scale * image.width, scale * image.height];
      context.drawImage(image, (side - width) / 2, (side - height) / 2, width, height);
    },
  };
});
