// What the parts of Ajustes and of the first run share.

import { get } from "../api.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { refresh } from "../live.js";

const POLL_MILLISECONDS = 200;
const PATIENCE_MILLISECONDS = 120000;

export function paneHeading(title, purpose) {
  const back = h("a.to-menu", { href: "#ajustes" }, icon("back"), "Ajustes");
  return h("header.pane-heading", back, h("h2", title), h("p.muted", purpose));
}

export function author(who) {
  return who.replace(/(^|\s)\S/g, (start) => start.toUpperCase()) || "alguém neste computador";
}

export function pause(milliseconds = POLL_MILLISECONDS) {
  return new Promise((done) => setTimeout(done, milliseconds));
}

/** Waits until a change is in force. For some, the service is rebuilt, and briefly silent. */
export async function settled() {
  for (const start = Date.now(); Date.now() - start < PATIENCE_MILLISECONDS; await pause()) {
    const overview = await get("settings").catch(() => null);
    if (!overview?.settled) continue;
    dispatchEvent(new CustomEvent("settingschanged", { detail: overview }));
    refresh();
    return overview;
  }
  throw new Error("Foi salvo, mas o Balcão ainda não voltou. Recarregue a página daqui a pouco.");
}
