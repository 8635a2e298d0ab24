// The bar, the warnings that concern every screen, and the switch between screens.

import { post } from "./api.js";
import { closeLayersOnBack } from "./back.js";
import { faultNotice, syncNotice } from "./catalogue-news.js";
import { chime } from "./chime.js";
import { closeDialogs, fill, h, redraw } from "./dom.js";
import { ago, counted, moment } from "./format.js";
import { icon } from "./icons.js";
import { onStatus, status } from "./live.js";
import { button, notice } from "./parts.js";
import { catalogueScreen } from "./screens/catalogue.js";
import { dashboardScreen } from "./screens/dashboard.js";
import { firstRunScreen } from "./screens/first-run.js";
import { gapsScreen } from "./screens/gaps.js";
import { inboxScreen } from "./screens/inbox.js";
import { lookupScreen } from "./screens/lookup.js";
import { ordersScreen } from "./screens/orders.js";
import { quoteScreen } from "./screens/quote.js";
import { settingsScreen } from "./screens/settings.js";
import { shownScreen } from "./screens/shown.js";
import { tryScreen } from "./screens/try.js";

// A screen is built once and then only hidden, so it keeps what was typed into it.
// A phone's bar has room for four that are `daily`; the rest are under "Mais".
// `when(session)` says who gets a screen, and one with no `symbol` has no tab.
const SCREENS = [
  { path: "busca", title: "Busca", symbol: "search", build: lookupScreen, daily: true },
  { path: "orcamento", title: "Orçamento", symbol: "list", build: quoteScreen, daily: true },
  { path: "conversas", title: "Conversas", symbol: "inbox", build: inboxScreen, daily: true },
  { path: "pedidos", title: "Pedidos", symbol: "box", build: ordersScreen, daily: true },
  { path: "registros", title: "Registros", symbol: "clock", build: shownScreen },
  { path: "faltas", title: "Faltas", symbol: "chart", build: gapsScreen },
  { path: "testar", title: "Testar", symbol: "chat", build: tryScreen },
  { path: "painel", title: "Painel", symbol: "store", build: dashboardScreen, when: isOwner },
  { path: "catalogo", title: "Catálogo", symbol: "sheet", build: catalogueScreen, when: isOwner },
  { path: "ajustes", title: "Ajustes", symbol: "sliders", build: settingsScreen, when: mayAdjust },
  { path: "comecar", build: firstRunScreen, when: mayAdjust },
];

function isOwner(session) {
  return session.owner;
}

function mayAdjust(session) {
  return session.adjustable && session.owner;
}

export function openShell(app, session) {
  const screens = SCREENS.filter(({ when }) => when?.(session) ?? true).map((screen, at) => ({
    ...screen,
    ...screen.build(session),
    link: screen.symbol && link(screen, at),
  }));
  const waiting = h("span.count");
  screens.find(({ path }) => path === "conversas").link.append(waiting);
  const age = h("span.age");
  const warnings = h("aside.warnings", { "aria-label": "Avisos" });
  const brand = h("span.brand", h("img", { src: "static/logo.svg", alt: "" }), h("span", "Balcão"));
  const name = h("b", session.shop);
  const shop = h("div.shop", name, age);
  addEventListener("settingschanged", (event) => fill(name, event.detail.shop));
  fill(
    app,
    h("header.bar", brand, tabs(screens), shop, session.login_required && logOutButton()),
    session.demo && mayAdjust(session) && invitation(),
    warnings,
    h(
      "main",
      screens.map((screen) => screen.element),
    ),
  );

  let calls = null;
  function showStatus() {
    redraw(warnings, warningsFor(status));
    if (!status.catalog) return;
    const { products, exported_at: exportedAt, stale } = status.catalog;
    age.textContent = `Catálogo exportado ${ago(exportedAt)}`;
    age.title = `${counted(products, "produto", "produtos")}, de ${moment(exportedAt)}`;
    age.classList.toggle("stale", stale);
    waiting.textContent = status.waiting || "";
    document.title = `${status.waiting ? `(${status.waiting}) ` : ""}Balcão`;
    if (calls && status.calls.some((call) => !calls.includes(call))) chime();
    calls = status.calls;
  }

  onStatus(showStatus);
  showStatus();
  addEventListener("hashchange", () => route(screens));
  addEventListener("keydown", (event) => {
    const digit = event.altKey && !event.ctrlKey && /^Digit(\d)$/.exec(event.code);
    if (!digit || !screens[digit[1] - 1]?.link) return;
    event.preventDefault();
    screens[digit[1] - 1].link.click();
  });
  closeLayersOnBack();
  route(screens);
}

function tabs(screens) {
  const links = (daily) => screens.filter((each) => !each.daily === !daily).map(({ link }) => link);
  const open = (on) => more.setAttribute("aria-expanded", on);
  const more = h("button.more", { type: "button", "aria-expanded": "false" }, icon("more"), "Mais");
  addEventListener("click", ({ target }) =>
    open(more.contains(target) && more.getAttribute("aria-expanded") === "false"),
  );
  addEventListener("hashchange", () => open(false));
  return h("nav", { "aria-label": "Telas" }, links(true), more, h("div.others", links(false)));
}

function link({ path, title, symbol }, at) {
  const shortcut = at < 9 && `Alt+${at + 1}`;
  const attributes = { href: `#${path}`, title: shortcut, "aria-keyshortcuts": shortcut };
  return h("a", attributes, icon(symbol), h("span", title));
}

/** "#registros?ABC123" opens that screen and hands it "ABC123". */
function route(screens) {
  const [path, query = ""] = location.hash.slice(1).split("?");
  const current = screens.find((screen) => screen.path === path) ?? screens[0];
  closeDialogs();
  scrollTo(0, 0);
  for (const screen of screens) {
    screen.element.hidden = screen !== current;
    screen.link?.setAttribute("aria-current", screen === current ? "page" : "false");
  }
  current.enter(new URLSearchParams(`value=${query}`).get("value"));
}

function invitation() {
  const text = h("span", "Demonstração, com dados fictícios.");
  return h("aside.invitation", text, h("a.button", { href: "#comecar" }, "Usar a minha loja"));
}

function logOutButton() {
  const logOut = async () => {
    await post("logout");
    sessionStorage.clear();
    location.reload();
  };
  return button(".exit", icon("exit"), logOut, { "aria-label": "Sair", title: "Sair" });
}

function warningsFor({ online, alerts = [], catalog, paused, pilot }) {
  const settings = () => h("a", { href: "#conversas" }, "Mudar em Conversas");
  return [
    !online && notice("bad", "Sem conexão com o servidor. Tentando de novo…"),
    ...alerts.map((alert) => faultNotice(alert, catalog?.news)),
    syncNotice(catalog?.news),
    paused && notice("warn", "Assistente pausado: só a equipe responde. ", settings()),
    pilot &&
      !paused &&
      notice("plain", "Modo piloto: cada resposta espera aprovação. ", settings()),
  ];
}
