// The catalogue in use, and a way to send a newer one.

import { get, post } from "../api.js";
import { fill, h } from "../dom.js";
import { ago, counted, number } from "../format.js";
import { icon } from "../icons.js";
import { loaderFor, notice, toast } from "../parts.js";
import { paneHeading, settled } from "./shared.js";
import { sourcePicker } from "./source.js";

const REPLACES = "O que você escolher abaixo toma o lugar dessa origem, que deixa de ser lida.";

export function productsPane(session) {
  const current = h("div.stack");
  const loader = loaderFor(current);
  const picker = sourcePicker({ action: "Usar esta lista", use });
  const load = () => loader.load((signal) => get("source", {}, signal), draw);

  function draw({ name, minutes, products, exported_at: exportedAt, ...source }) {
    const origin = source.is_live
      ? ["Vêm de ", h("b", name), `, a cada ${number(minutes)} minutos.`]
      : [
          "Se o seu sistema salvar a exportação em ",
          h("code", name),
          ", o Balcão a carrega sozinho.",
        ];
    const title = `${counted(products, "produto", "produtos")}, exportados ${ago(exportedAt)}`;
    const text = h("div", h("h3", title), !session.demo && h("p.small", origin));
    const warning = !session.demo && !source.is_upload && notice("plain", REPLACES);
    fill(current, h("div.card.in-use", h("span.emblem", icon("sheet")), text), warning);
  }

  async function use(draft) {
    await post("source/use", { draft });
    const { failure } = await settled();
    const { held } = (await get("status")).catalog.news;
    const doubt = held.length && "A lista mudou muito e ficou retida. Clique em Conferir, no alto.";
    toast(failure || doubt || "Catálogo atualizado.", failure || doubt ? "warn" : "good");
    load();
    picker.start();
  }

  function enter() {
    load();
    if (!session.demo && !picker.element.hasChildNodes()) picker.start();
  }

  const purpose = "Preço informado é oferta: mande uma lista nova sempre que os preços mudarem.";
  return {
    element: h("div.stack", paneHeading("Produtos", purpose), current, picker.element),
    enter,
  };
}
