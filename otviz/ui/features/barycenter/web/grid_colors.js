// The images of a barycenter in color. Colors are in 0..1.
import { createElement } from "../../../../render/web/dom.js";
import { decodeImage } from "../../../../render/web/payload.js";

/** Returns the `image`, and for a reference its `foreground`: three planes of color less the background. */
export async function decodeColors({ colors, background, width, height, displacements }) {
  const image = await decodeImage(colors);
  if (!displacements) return { image };
  const context = createElement("canvas", { width, height }).getContext("2d");
  context.drawImage(image, 0, 0);
  const { data } = context.getImageData(0, 0, width, height);
  const foreground = background.map((level, channel) =>
    new Float32Array(width * height).map((_, pixel) => data[4 * pixel + channel] / 255 - level),
  );
  return { image, foreground };
}

/** Both methods return one canvas, which is valid until the next call. */
export function createColorBuffer() {
  const canvas = createElement("canvas");
  const context = canvas.getContext("2d");
  return {
    renderMean(images, fractions) {
      [canvas.width, canvas.height] = [images[0].width, images[0].height];
      let cumulativeFraction = 0;
      images.forEach((image, index) => {
        if (!fractions[index]) return;
        cumulativeFraction += fractions[index];
        context.globalAlpha = fractions[index] / cumulativeFraction;
        context.drawImage(image, 0, 0);
      });
      return canvas;
    },
    renderForeground(width, height, planes, background) {
      [canvas.width, canvas.height] = [width, height];
      const image = context.createImageData(width, height);
      const data = image.data.fill(255);
      planes.forEach((plane, channel) => {
        for (let pixel = 0; pixel < plane.length; pixel++)
          data[4 * pixel + channel] = 255 * (background[channel] + plane[pixel]);
      });
      context.putImageData(image, 0, 0);
      return canvas;
    },
  };
}
