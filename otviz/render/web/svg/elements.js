// SVG elements, with colors and fonts in the forms that office and drawing programs read.

const FALLBACK_FONTS = "Helvetica, Arial, sans-serif";

/** Attributes that are undefined are omitted, and numbers are rounded. */
export function createSvgElement(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) node.setAttribute(name, typeof value === "number" ? roundLength(value) : value);
  }
  node.append(...children);
  return node;
}

export function roundLength(length) {
  return +length.toFixed(3);
}

/** Returns the attributes of a `role` of "fill" or "stroke", from a color as the browser serializes it. */
export function formatPaint(role, color, opacity = 1) {
  if (color.startsWith("#")) return { [role]: color, [`${role}-opacity`]: opacity < 1 ? opacity : undefined };
  const [red, green, blue, alpha = 1] = color.match(/[\d.]+(e-\d+)?/g).map(Number);
  const scale = color.startsWith("color(") ? 255 : 1;
  const digits = [red, green, blue].map((channel) =>
    Math.round(scale * channel)
      .toString(16)
      .padStart(2, "0"),
  );
  return formatPaint(role, `#${digits.join("")}`, opacity * alpha);
}

/** Returns the attributes of a CSS style declaration's font. */
export function formatFont({ fontSize, fontWeight, fontStyle, fontFamily }) {
  return {
    "font-size": parseFloat(fontSize),
    "font-weight": ["400", "normal"].includes(fontWeight) ? undefined : fontWeight,
    "font-style": fontStyle === "italic" ? fontStyle : undefined,
    "font-family": fontFamily.replace(/sans-serif$/, FALLBACK_FONTS),
  };
}
