// Every change to the settings, with who made it.

import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { moment, number } from "../format.js";
import { empty, loaderFor } from "../parts.js";
import { author, paneHeading } from "./shared.js";

export function historyPane() {
  const region = h("div.stack");
  const loader = loaderFor(region);

  function draw({ changes, total }) {
    fill(
      region,
      total ? h("ol.card.history", changes.map(change)) : empty("clock", "Nada foi mudado ainda"),
      total > changes.length &&
        h("p.small", `As ${changes.length} mais recentes, de ${number(total)}.`),
    );
  }

  return {
    element: h("div.stack", paneHeading("Histórico", "Quem mudou o quê, e quando."), region),
    enter: () => loader.load((signal) => get("settings/history", {}, signal), draw),
  };
}

function change({ at, who, section, edits }) {
  const by = who === null ? moment(at) : `por ${author(who)}, em ${moment(at)}`;
  return h(
    "li",
    h("p", h("b", section || "Arquivo mudado fora dos Ajustes"), " ", h("span.small", by)),
    h("ul", edits.map(edit)),
  );
}

function edit({ label, before, after }) {
  const change = [before && h("del", before), before && after && " → ", after && h("ins", after)];
  return h("li", h("span.muted", label, (before || after) && ": "), change);
}
