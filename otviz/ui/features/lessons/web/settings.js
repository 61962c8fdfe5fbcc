// The browser's half of `SettingsFigure`: settings that change here at once and are stored afterwards.
import { createEditTracker } from "../../../components/web/mount.js";

/** `receiveData(data)` adopts Python's settings unless they echo a local edit, and returns whether it did. */
export function createSettings(sendEvent) {
  const editTracker = createEditTracker();
  const settings = {
    current: {},
    applyChanges(changes) {
      settings.current = { ...settings.current, ...changes };
      sendEvent("edit", { id: editTracker.recordEdit(), settings: settings.current });
    },
    receiveData(data) {
      const { revision = "exported", editId } = data; // An exported deck has no revisions.
      const isExternalChange = editTracker.isExternalChange(revision, editId);
      if (isExternalChange) settings.current = data.settings;
      return isExternalChange;
    },
  };
  return settings;
}

/** False in an exported deck, where controls that need Python's answer would do nothing. */
export function hasServer() {
  return document.querySelector(".stApp") !== null;
}
