// What in the catalogue needs the owner's eye, and what was decided about it.

import { get, post } from "../api.js";
import { h, refill } from "../dom.js";
import { number } from "../format.js";
import { icon } from "../icons.js";
import { onStatus, status } from "../live.js";
import { button, empty, heading, loaderFor, toast } from "../parts.js";
import { CONCERNS, decisionCard, worryCard } from "./catalogue-cards.js";

const PAGE = 25;
const DONE = "done";

export function catalogueScreen() {
  let [chosen, limit, version] = ["", PAGE, status.catalog?.version];
  const box = h("input", {
    type: "search",
    "aria-label": "Filtrar por nome ou código",
    placeholder: "Nome ou código",
    maxlength: 200,
    oninput: () => choose(chosen),
  });
  const tabs = h("div.concerns", { role: "group", "aria-label": "Tipo de pendência" });
  const list = h("div.stack");
  const loader = loaderFor(list);
  const purpose = "O que atrapalha a venda, a começar pelo que mais clientes encontraram.";
  const element = h("section.catalogue", heading("Catálogo", purpose, box), tabs, list);

  function update() {
    const which = chosen === DONE ? { done: true } : chosen && { concern: chosen };
    const query = { ...which, q: box.value, limit };
    loader.load((signal) => get("catalog/concerns", query, signal), show);
  }

  function choose(kind) {
    [chosen, limit] = [kind, PAGE];
    update();
  }

  async function undo(decision) {
    await post("catalog/undo", { decision });
    toast("Desfeito.");
    update();
  }

  async function decide(body, done) {
    const { decision } = await post("catalog/correct", body);
    toast([done, " ", button(".link", "Desfazer", () => undo(decision))]);
    update();
  }

  function tab(kind, title, count) {
    const attributes = { "aria-pressed": String(kind === chosen), "data-focus": `tab:${kind}` };
    return button(".concern", [h("b", number(count)), title], () => choose(kind), attributes);
  }

  function show({ counts, decisions, total, items }) {
    const all = Object.values(counts).reduce((sum, count) => sum + count);
    refill(
      tabs,
      tab("", "Tudo", all),
      Object.entries(CONCERNS).map(([kind, { title }]) => tab(kind, title, counts[kind])),
      tab(DONE, "Resolvidos", decisions),
    );
    const more = () => {
      limit += PAGE;
      update();
    };
    const rest = [icon("plus"), `Mostrar mais (${number(items.length)} de ${number(total)})`];
    refill(
      list,
      items.map((item) => (chosen === DONE ? decisionCard(item, undo) : worryCard(item, decide))),
      !total && nothing(),
      items.length < total && button(".more", rest, more, { "data-focus": "more" }),
    );
  }

  function nothing() {
    if (box.value.trim()) return empty("search", `Nada aqui com “${box.value.trim()}”`);
    if (chosen === DONE) return empty("clock", "Nenhuma decisão ainda");
    return empty("check", "Nada pendente", h("p", "Cada nova exportação é conferida de novo."));
  }

  onStatus(({ catalog }) => {
    if (element.hidden || catalog?.version === version || list.querySelector("form")) return;
    version = catalog?.version;
    update();
  });
  return { element, enter: (kind) => (CONCERNS[kind] ? choose(kind) : update()) };
}
