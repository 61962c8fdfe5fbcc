// Colors as [r, g, b]. They all come from otviz/render/palette.py.

export function lerp(from, to, t) {
  return from + (to - from) * t;
}

export function mixColors(from, to, t) {
  return from.map((channel, index) => lerp(channel, to[index], t));
}

export function formatCssColor(color, opacity = 1) {
  return `rgb(${color.map(Math.round).join(" ")} / ${opacity})`;
}

/** Returns the light or dark theme that matches the text color of `root`, and sets its colors as CSS variables on `root`. */
export function applyTheme(root, palette) {
  // `root` has no computed style if it was detached while its data was decoding.
  const inheritedStyle = getComputedStyle(root.isConnected ? root : document.body);
  const [red, green, blue] = inheritedStyle.color.match(/[\d.]+/g).map(Number);
  const scheme = red + green + blue > 382 ? "dark" : "light";
  const { source, middle, target, fullTone: pureColorIntensity, maxForegroundFraction } = palette;
  const colors = { source, middle, target, ...palette.schemes[scheme] };
  for (const [name, color] of Object.entries(colors)) {
    root.style.setProperty(`--${name}`, formatCssColor(color));
  }
  root.style.colorScheme = scheme;
  return {
    ...colors,
    font: inheritedStyle.fontFamily,
    /** The color of mass at time t. */
    blend: (t) => (t < 0.5 ? mixColors(source, middle, 2 * t) : mixColors(middle, target, 2 * t - 1)),
    /** The colormap: maps `intensity` in 0..1 from the background, through `color`, toward the foreground. */
    shade: (color, intensity) =>
      intensity < pureColorIntensity
        ? mixColors(colors.background, color, intensity / pureColorIntensity)
        : mixColors(
            color,
            colors.foreground,
            (maxForegroundFraction * (intensity - pureColorIntensity)) / (1 - pureColorIntensity),
          ),
  };
}

export function prefersReducedMotion() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}
