// The barycenter figure as a Streamlit component.
import { createBarycenterFigure } from "./figure.js";
import { defineComponent, createEditTracker } from "../../../components/web/mount.js";

export const render = defineComponent((root, send, { palette }) => {
  const editTrackers = Object.fromEntries(
    ["weights", "paused", "view", "autoplay"].map((name) => [name, createEditTracker()]),
  );
  const figure = createBarycenterFigure(root, palette, (name, value) => {
    editTrackers[name]?.recordEdit(JSON.stringify(value));
    send(name, value);
  });

  return (data) => {
    const weights = data.entries?.map(({ weight }) => weight) ?? data.inputData?.inputs.map(() => 1) ?? [];
    const settings = Object.entries({
      weights,
      paused: data.paused ?? null,
      view: data.view ?? "one",
      autoplay: data.autoplay ?? false,
    });
    const changedSettings = settings.filter(([name, value]) =>
      editTrackers[name].isExternalChange(JSON.stringify(value)),
    );
    figure.updateFigure(data, Object.fromEntries(changedSettings));
  };
});
