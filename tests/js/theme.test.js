import assert from "node:assert/strict";
import { test } from "node:test";

import { applyTheme, formatCssColor, mixColors } from "../../otviz/render/web/theme.js";

const [BLACK, WHITE] = [
  [0, 0, 0],
  [255, 255, 255],
];
const PALETTE = {
  source: [200, 0, 0],
  middle: [0, 200, 0],
  target: [0, 0, 200],
  schemes: {
    light: { background: WHITE, foreground: BLACK },
    dark: { background: BLACK, foreground: WHITE },
  },
  fullTone: 0.5,
  maxForegroundFraction: 0.25,
};

function createThemedElement(textColor) {
  globalThis.getComputedStyle = () => ({ color: textColor, fontFamily: "serif" });
  const style = { setProperty: (name, value) => (style[name] = value) };
  return { style, theme: applyTheme({ isConnected: true, style }, PALETTE) };
}

test("mixColors interpolates each channel, and formatCssColor rounds it", () => {
  assert.deepEqual(mixColors([0, 100, 200], [100, 100, 0], 0.25), [25, 100, 150]);
  assert.equal(formatCssColor([0.4, 127.5, 255], 0.5), "rgb(0 128 255 / 0.5)");
});

test("applyTheme infers the scheme from the text color and sets CSS variables", () => {
  const [light, dark] = ["rgb(49, 51, 63)", "rgba(250, 250, 250, 0.9)"].map(createThemedElement);
  assert.deepEqual([light.style.colorScheme, dark.style.colorScheme], ["light", "dark"]);
  assert.deepEqual(
    [light.style["--background"], dark.style["--background"]],
    ["rgb(255 255 255 / 1)", "rgb(0 0 0 / 1)"],
  );
  assert.equal(dark.style["--source"], "rgb(200 0 0 / 1)");
});

test("blend runs from the source color through the middle color to the target color", () => {
  const { theme } = createThemedElement("rgb(0, 0, 0)");
  const expected = [PALETTE.source, [100, 100, 0], PALETTE.middle, [0, 100, 100], PALETTE.target];
  assert.deepEqual([0, 0.25, 0.5, 0.75, 1].map(theme.blend), expected);
});

test("shade runs from the background through the color toward the foreground", () => {
  const { theme } = createThemedElement("rgb(0, 0, 0)");
  const colors = [0, 0.5, 1].map((intensity) => theme.shade(PALETTE.source, intensity));
  assert.deepEqual(colors, [WHITE, PALETTE.source, [150, 0, 0]]);
});
