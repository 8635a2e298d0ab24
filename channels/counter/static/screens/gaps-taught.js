// The words that the shop has taught, each of which can be forgotten.

import { get, post } from "../api.js";
import { h, redraw } from "../dom.js";
import { badge, button, loaderFor, toast } from "../parts.js";

export function taughtList(changed) {
  const element = h("div.card.taught", { hidden: true });
  const loader = loaderFor(element);

  async function forget(said, means) {
    await post("synonyms/forget", { said, means });
    toast(`Esqueci “${said}”.`);
    changed();
  }

  function row({ said, means, dead }) {
    return h(
      "li.item",
      h("span", h("b", said), ` quer dizer ${means} `, dead && badge("warn", "Não acha mais nada")),
      button(".quiet", "Esquecer", () => forget(said, means), { "aria-label": `Esquecer ${said}` }),
    );
  }

  function show({ taught }) {
    element.hidden = !taught.length;
    redraw(element, h("h2.padded", "Palavras ensinadas"), h("ul", taught.map(row)));
  }

  return { element, update: () => loader.load((signal) => get("synonyms", {}, signal), show) };
}
