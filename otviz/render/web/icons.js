// Line icons on a 20 by 20 grid.

const PATHS = {
  play: "M6.5 4v12l9.5-6z",
  pause: "M7 4.5v11M13 4.5v11",
  previous: "M12.5 4.5L7 10l5.5 5.5",
  next: "M7.5 4.5L13 10l-5.5 5.5",
  restart: "M4 3.5V7.5h4M4.3 7.3A6.3 6.3 0 113.9 11.5",
  plus: "M10 4.5v11M4.5 10h11",
  minus: "M4.5 10h11",
  bounce: "M3 7h13M13 4l3 3-3 3M17 13H4M7 10l-3 3 3 3",
  enlarge: "M12 4h4v4M16 4l-4.5 4.5M8 16H4v-4M4 16l4.5-4.5",
  move: "M10 2.5v15M2.5 10h15M7.8 4.7L10 2.5l2.2 2.2M7.8 15.3l2.2 2.2 2.2-2.2M4.7 7.8L2.5 10l2.2 2.2M15.3 7.8l2.2 2.2-2.2 2.2",
  brush: "M3.5 16.5l1-4L13.5 3.5l3 3-9 9zM11.5 5.5l3 3",
  eraser: "M8 16l-4.5-4.5 8-8 5.5 5.5-7 7zM7 8l5.5 5.5M8 16h9",
  text: "M4.5 6V4h11v2M10 4v12M7.5 16h5",
  undo: "M7 4L3.5 7.5 7 11M4 7.5h8a4.2 4.2 0 010 8.5H8",
  clear: "M4 6h12M8 6V3.5h4V6M5.5 6l.7 10.5h7.6L14.5 6",
  curve: "M2 15c4.5 0 4.5-10 8-10s3.5 10 8 10",
  bars: "M4.5 16v-5M8.2 16V4M11.8 16V8M15.5 16v-3",
  point: "M10 7.5a2.5 2.5 0 100 5 2.5 2.5 0 000-5M10 2v2.5M10 15.5V18M2 10h2.5M15.5 10H18",
  spray: "M5 6h.3M10 4h.3M15 6.5h.3M8 9.5h.3M12.5 10h.3M4 12h.3M9 15.5h.3M15 14.5h.3",
};

export function createIcon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", "0 0 20 20");
  svg.setAttribute("aria-hidden", "true");
  svg.classList.add(name);
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", PATHS[name]);
  return svg;
}
