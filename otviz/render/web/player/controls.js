// Playback controls: play and pause, the time slider, speed and bounce.
import { createButton, createElement, setPressed, createSlider } from "../dom.js";

export const SPEEDS = [0.25, 0.5, 1, 2];

export function createPlayButtons(clock) {
  const togglePlayback = () => {
    const hadFocus = play.matches(":focus") || pause.matches(":focus");
    if (clock.playing) clock.pause();
    else clock.play();
    if (hadFocus) (clock.playing ? pause : play).focus();
  };
  const play = createButton("Play", togglePlayback, "play");
  const pause = createButton("Pause", togglePlayback, "pause");
  play.classList.add("main");
  pause.classList.add("main");

  function showState() {
    play.hidden = clock.playing;
    pause.hidden = !clock.playing;
  }

  return { nodes: [play, pause], togglePlayback, showState };
}

export function createControls(clock, updateSettings) {
  const playButtons = createPlayButtons(clock);
  const scrubber = createSlider("Time", { min: 0, max: 1, step: "any", value: 0 }, (t) => {
    clock.seek(t);
    clock.pause();
  });
  const time = createElement("span", { class: "time", "aria-hidden": "true" });
  const speed = createButton("", () =>
    updateSettings({ speed: SPEEDS[(SPEEDS.indexOf(clock.speed) + 1) % SPEEDS.length] }),
  );
  const bounce = createButton("Back and forth", () => updateSettings({ bounce: !clock.bounce }), "bounce");
  speed.classList.add("speed");
  scrubber.addEventListener("keydown", (event) => event.key === " " && playButtons.togglePlayback());

  function showTime(color, label = `t = ${clock.t.toFixed(2)}`) {
    playButtons.showState();
    scrubber.value = clock.t;
    scrubber.style.setProperty("--thumb", color);
    time.textContent = label;
  }

  function showSettings() {
    speed.textContent = `${clock.speed}×`;
    speed.title = "Speed";
    speed.setAttribute("aria-label", `Speed ${clock.speed}×`);
    bounce.hidden = clock.isLoop;
    setPressed(bounce, clock.bounce);
  }

  const node = createElement(
    "div",
    { class: "controls" },
    ...playButtons.nodes,
    scrubber,
    time,
    speed,
    bounce,
  );
  return { node, showTime, showSettings };
}
