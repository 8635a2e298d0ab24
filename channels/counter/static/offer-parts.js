// How a recorded offer is drawn, wherever it appears.

import { h } from "./dom.js";
import { emphasised } from "./emphasis.js";
import { day, money, number, shortMoment } from "./format.js";
import { AUTHORS, DELIVERIES } from "./labels.js";
import { badge, code, price, table } from "./parts.js";

const QUOTE_COLUMNS = [
  ["Produto"],
  ["Quantidade", "amount"],
  ["Preço", "amount"],
  ["Total", "amount"],
];

const SALE_STATUSES = {
  draft: ["plain", "Rascunho"],
  offered: ["plain", "Orçado"],
  placed: ["warn", "A confirmar"],
  confirmed: ["warn", "A receber"],
  paid: ["good", "Pago"],
  delivered: ["good", "Entregue"],
  cancelled: ["bad", "Cancelado"],
  expired: ["plain", "Vencido"],
};

export function recordLink(ref) {
  return h("a", { href: `#registros?${encodeURIComponent(ref)}`, title: "Ver o registro" }, ref);
}

export function orderLink(ref, label = ref) {
  return h("a", { href: `#pedidos?${encodeURIComponent(ref)}` }, label);
}

export function conversationLink(id) {
  return h("a", { href: `#conversas?${encodeURIComponent(id)}` }, "Abrir a conversa");
}

export function saleBadge(status) {
  return badge(...SALE_STATUSES[status]);
}

/** A double click's second half would land on whatever took the first one's place. */
export function singleClicks(element) {
  const swallow = (event) =>
    event.detail > 1 && event.target.closest("button") && event.stopPropagation();
  element.addEventListener("click", swallow, { capture: true });
  return element;
}

export function delivery(state) {
  return state ? badge(...(DELIVERIES[state] ?? ["plain", state])) : null;
}

export function letterhead(shop, title, detail) {
  return h("header.letterhead", h("div", h("h2", title), h("p.small", detail)), h("b", shop));
}

export function quoteTable({ lines, total, partial, valid_until: validUntil }) {
  const rows = lines.map((line) => [
    [h("div", line.name), code(line.sku)],
    `${number(line.quantity)} ${line.unit}`,
    price(line.price),
    h("b", money(line.total)),
  ]);
  const sum = h("span", partial ? "Total parcial " : "Total ", h("b", money(total)));
  const validity = h("span.small", validUntil ? `Vale até ${day(validUntil)}` : "");
  return h("div.quoted", table(QUOTE_COLUMNS, rows), h("p.sum", validity, sum));
}

/** The shop's messages stand on the right, unless `mine` says that we play the customer. */
export function bubble(line, mine = line.author !== "customer") {
  const { author, text, at, ref, delivery: state } = line;
  const href = `api/attachment?id=${encodeURIComponent(ref)}`;
  const attachment = line.has_media && h("a", { href, target: "_blank" }, "Abrir o anexo");
  const facts = [AUTHORS[author], at && shortMoment(at)].filter(Boolean).join(" · ");
  const record = ref && author !== "customer" ? [" · ", recordLink(ref)] : null;
  const footer = h("p.small", facts, record, " ", author !== "customer" && delivery(state));
  return h(mine ? "div.bubble.ours" : "div.bubble", h("p.words", emphasised(text)), attachment, footer);
}

export function productItem({ name, sku, listed_price: listed, unit }, label) {
  return h("li.item", h("span", name, " ", code(sku), " ", label), price(listed, unit));
}
