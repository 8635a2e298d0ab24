// The week at a glance. The charts are plain elements, so they scale and can be read aloud.

import { get } from "../api.js";
import { simulateButton } from "../demo.js";
import { h, redraw } from "../dom.js";
import { counted, day, money, number, phone } from "../format.js";
import { icon } from "../icons.js";
import { onStatus, status } from "../live.js";
import { button, heading, loaderFor } from "../parts.js";
import { meter } from "./gaps.js";

const PERIODS = { 7: "Últimos 7 dias", 30: "Últimos 30 dias" };
const WEEKDAYS = ["dom", "seg", "ter", "qua", "qui", "sex", "sáb"];
const SHORT = new Intl.NumberFormat("pt-BR", { notation: "compact" });
const MEASURES = {
  conversations: { title: "Conversas", write: number },
  quotes: { title: "Orçamentos", write: number },
  orders: { title: "Pedidos", write: number },
  value: { title: "Em pedidos", write: money },
};
// The shop's status changes with every message, and these counts read the whole period.
const LEAST_PAUSE_MILLISECONDS = 5000;

export function dashboardScreen() {
  let [charted, timer] = ["conversations", null];
  const period = h(
    "select",
    { "aria-label": "Período", onchange: update },
    Object.entries(PERIODS).map(([value, label]) => h("option", { value }, label)),
  );
  const board = h("div.board");
  const loader = loaderFor(board);
  const title = heading("Painel", "Como vai a loja. As conversas de teste não contam.", period);
  const element = h("section.dashboard", title, board);
  let week;

  function update() {
    timer = clearTimeout(timer);
    loader.load((signal) => get("dashboard", { days: period.value }, signal), show);
  }

  function show(fresh = week) {
    week = fresh;
    const choose = (name) => {
      charted = name;
      show();
    };
    redraw(
      board,
      h(
        "div.figures",
        Object.keys(MEASURES).map((name) => figure(name, week, charted, choose)),
      ),
      chart(week.days, charted),
      attention(week),
      lost("Pediram e não temos", "not_carried", week.missed, "Nenhum pedido ficou sem produto."),
      lost("Pediram e estava esgotado", "sold_out", week.sold_out, "Nada faltou na prateleira."),
      leftOpen(week.open),
    );
  }

  onStatus(() => {
    if (status.online && !element.hidden) timer ??= setTimeout(update, LEAST_PAUSE_MILLISECONDS);
  });
  return { element, enter: update };
}

function figure(name, { totals, before, days }, charted, choose) {
  const { title, write } = MEASURES[name];
  const rise = Number(before[name]) ? Math.round(100 * (totals[name] / before[name] - 1)) : 0;
  const trend =
    rise !== 0 &&
    h(
      `b.trend.${rise > 0 ? "good" : "bad"}`,
      `${rise > 0 ? "▲" : "▼"} ${number(Math.abs(rise))}% `,
    );
  const content = [
    h("span.eyebrow", title),
    h("b.amount.big", write(totals[name])),
    h(
      "span.small",
      { title: `Nos ${days.length} dias anteriores` },
      trend,
      `antes: ${write(before[name])}`,
    ),
  ];
  const attributes = { "aria-pressed": String(name === charted), "data-focus": name };
  return button(".concern", content, () => choose(name), attributes);
}

function chart(days, name) {
  const { title, write } = MEASURES[name];
  const most = Math.max(...days.map((each) => Number(each[name])));
  const isWeek = days.length <= WEEKDAYS.length;
  const columns = days.map((each, at) => {
    const label = `${day(each.day)}: ${write(each[name])}`;
    const pillar = h("span.pillar", isWeek && h("b", SHORT.format(each[name])));
    pillar.style.height = `${most && (100 * each[name]) / most}%`;
    const weekday = at === days.length - 1 ? "hoje" : WEEKDAYS[new Date(each.day).getUTCDay()];
    const tick = isWeek ? weekday : at % 7 === 1 ? day(each.day).slice(0, 5) : "";
    return h(
      "li",
      { title: label, "aria-label": label },
      h("span.track", pillar),
      h("span.tick", tick),
    );
  });
  const note = most
    ? h("span.small", `Melhor dia: ${write(name === "value" ? most.toFixed(2) : most)}`)
    : simulateButton();
  return h(
    "div.card.padded.plot",
    h("div.item", h("h2", `${name === "value" ? "Valor dos pedidos" : title} por dia`), note),
    h("ol.columns", columns),
  );
}

function attention({ to_confirm: placed, unsent, concerns }) {
  const about = (kind, one, many) => [concerns[kind], `#catalogo?${kind}`, "warn", one, many];
  const counts = [
    [status.waiting, "#conversas", "bad", "cliente esperando", "clientes esperando"],
    [placed, "#pedidos", "bad", "pedido a confirmar", "pedidos a confirmar"],
    [unsent, "#conversas", "bad", "mensagem não entregue", "mensagens não entregues"],
    about("absurd_price", "preço absurdo", "preços absurdos"),
    about("no_price", "produto sem preço", "produtos sem preço"),
    about("same_name", "nome com preços em conflito", "nomes com preços em conflito"),
    about("pack", "embalagem a declarar", "embalagens a declarar"),
  ];
  const link = (href, tone, text) =>
    h(`li.${tone}`, h("a", { href }, h("span", text), icon("next")));
  const items = [
    ...(status.alerts ?? []).map(({ text }) => h("li.bad", h("p", text))),
    status.paused && link("#conversas", "bad", "O assistente está pausado"),
    ...counts.map(
      ([count, href, tone, ...names]) => count && link(href, tone, counted(count, ...names)),
    ),
  ].filter(Boolean);
  const fine = h("li.good", h("p", "Tudo em ordem."));
  return h(
    "div.card.padded.stack",
    h("h2", "Precisa de você agora"),
    h("ul.wrongs", items.length ? items : fine),
  );
}

function ranking(title, sum, rows, footer) {
  const head = h("div.item", h("h2", title), h("b.amount", sum));
  return h("div.card.padded.stack", head, rows.length > 0 && h("ol.stack", rows), footer);
}

function lost(title, kind, { count, top }, none) {
  const rows = top.map((gap) =>
    h(
      "li",
      h("div.item", h("span", gap.subject), h("span.amount", `${number(gap.count)}×`)),
      meter(kind, gap.count / top[0].count),
    ),
  );
  const footer = count ? h("a", { href: "#faltas" }, "Ver em Faltas") : h("p.small", none);
  return ranking(title, counted(count, "vez", "vezes"), rows, footer);
}

function leftOpen({ count, value, top }) {
  const rows = top.map(({ ref, who, total }) => {
    const link = h("a", { href: `#pedidos?${encodeURIComponent(ref)}` }, phone(who) || ref);
    return h(
      "li",
      h("div.item", link, h("span.amount", money(total))),
      meter("no_data", total / top[0].total),
    );
  });
  const note = count
    ? `${counted(count, "espera", "esperam")} o sim do cliente.`
    : "Nenhum espera o cliente.";
  return ranking("Orçamentos em aberto", money(value), rows, h("p.small", note));
}
