// Ajustes: a menu of sections beside the open one. On a phone, one or the other.

import { get } from "../api.js";
import { fill, h, redraw } from "../dom.js";
import { icon } from "../icons.js";
import { formPane } from "../office/form.js";
import { historyPane } from "../office/history.js";
import { productsPane } from "../office/products.js";
import { routeBlingReturn } from "../office/source-bling.js";
import { staffPane } from "../office/staff.js";
import { whatsAppSteps } from "../office/whatsapp-steps.js";
import { loaderFor, notice } from "../parts.js";

const OWN_PANES = [
  { key: "produtos", title: "Produtos", symbol: "sheet", build: productsPane },
  { key: "equipe", title: "Equipe", symbol: "people", build: staffPane },
  { key: "historico", title: "Histórico", symbol: "clock", build: historyPane },
];
const FIRST = "loja";

export function settingsScreen(session) {
  const menu = h("nav.menu", { "aria-label": "Partes dos ajustes" });
  const problem = h("div");
  const holder = h("div");
  const demo = "Estes são os ajustes de exemplo, só para olhar. Os da sua loja você muda aqui.";
  const element = h(
    "section.settings",
    h("aside", h("h1", "Ajustes"), menu),
    h("div.stack.open-pane", session.demo && notice("plain", demo), problem, holder),
  );
  const loader = loaderFor(menu);
  // A pane is built once, so it keeps what was typed into it.
  const panes = new Map();
  let open;

  function drawMenu({ sections, failure }) {
    const [products, ...last] = OWN_PANES;
    const [shop, ...others] = sections;
    redraw(menu, [shop, products, ...others, ...last].map(entry));
    fill(problem, failure && notice("bad", failure, " Até lá, valem os ajustes anteriores."));
  }

  function entry({ key, title, symbol, filled = true }) {
    return h(
      "a",
      { href: `#ajustes?${key}`, "aria-current": key === open && "page", "data-focus": key },
      icon(symbol),
      h("span", title),
      !filled && h("small", "a preencher"),
      icon("next"),
    );
  }

  function build(key) {
    const own = OWN_PANES.find((pane) => pane.key === key);
    const steps = key === "whatsapp" && !session.demo ? whatsAppSteps() : null;
    return own ? own.build(session) : formPane(key, session, steps);
  }

  function enter(key) {
    open = key || FIRST;
    element.classList.toggle("at-menu", !key);
    if (!panes.has(open)) panes.set(open, build(open));
    fill(holder, panes.get(open).element);
    panes.get(open).enter();
    loader.load((signal) => get("settings", {}, signal), drawMenu);
  }

  addEventListener("settingschanged", (event) => drawMenu(event.detail));
  if (!session.demo) routeBlingReturn("ajustes?produtos");
  return { element, enter };
}
