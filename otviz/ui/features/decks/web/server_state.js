// Hands each run's server state to session.js, whichever of the two loads first.
import { unpackPayload } from "../../../../render/web/payload.js";

export function render({ data }) {
  window.otvizServerState = unpackPayload(data);
  dispatchEvent(new Event("otviz-server-state"));
}
