// Pieces that several screens share.

import { Loader } from "./api.js";
import { fill, h } from "./dom.js";
import { number } from "./format.js";
import { icon } from "./icons.js";

const TOAST_MILLISECONDS = 5000;

export function heading(title, purpose, ...tools) {
  return h("header.heading", h("div", h("h1", title), h("p", purpose)), h("div.tools", tools));
}

export function empty(iconName, title, ...details) {
  return h("div.empty", h("span.emblem", icon(iconName)), h("h2", title), details);
}

/** `tone` is good, warn, bad or plain. */
export function notice(tone, ...content) {
  const mark = icon({ good: "check", plain: "info" }[tone] ?? "alert");
  return h(`div.notice.${tone}`, { role: tone === "bad" && "alert" }, mark, h("div", content));
}

export function badge(tone, text) {
  return h(`span.badge.${tone}`, text);
}

export function field(label, control) {
  return h("label.field", h("span", label), control);
}

export function toast(text, tone = "good") {
  const shown = notice(tone, text);
  fill(document.getElementById("toasts"), shown);
  setTimeout(() => shown.remove(), TOAST_MILLISECONDS);
}

/** Runs an action once, however often its button is pressed, and reports a failure. */
export async function working(control, action, failed = (error) => toast(error.message, "bad")) {
  if (control.getAttribute("aria-disabled")) return;
  control.setAttribute("aria-disabled", "true");
  try {
    await action();
  } catch (error) {
    failed(error);
  } finally {
    control.removeAttribute("aria-disabled");
  }
}

/** button(".primary", [icon("print"), "Imprimir"], action) */
export function button(classes, content, action, attributes = {}) {
  const onclick = () => working(control, action);
  const control = h(`button${classes}`, { type: "button", onclick, ...attributes }, content);
  return control;
}

export function failure(error, retry) {
  return notice("bad", error.message, " ", button(".link", "Tentar de novo", retry));
}

/** A loader that shows its failures in place of the region's content. */
export function loaderFor(region) {
  return new Loader(region, (error, retry) => fill(region, failure(error, retry)));
}

export function price(amount, unit) {
  if (amount === null) return h("span.price.none", "Sem preço");
  const figure = h("span.figure", h("small", "R$\u00a0"), number(amount, 2));
  return h("span.price", figure, unit && h("span.unit", `/\u00a0${unit}`));
}

export function stock(count) {
  if (count === null) return badge("plain", "Estoque não informado");
  return Number(count) > 0
    ? badge("good", `${number(count)} em estoque`)
    : badge("bad", "Esgotado");
}

export function code(sku) {
  return h("span.code", "Cód. ", h("b", sku));
}

/** `columns` are [title, class] pairs. On a phone, each cell shows its column's title. */
export function table(columns, rows) {
  const head = columns.map(([title, kind]) => h("th", { scope: "col", class: kind }, title));
  const cell = (content, at) =>
    h("td", { class: columns[at][1], "data-title": columns[at][0] }, content);
  const body = rows.map((cells) => h("tr", cells.map(cell)));
  return h("table", h("thead", h("tr", head)), h("tbody", body));
}

export async function copyText(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // A page on the shop's network, without HTTPS, has no clipboard API.
  const focused = document.activeElement;
  const holder = h("textarea.unseen", text);
  document.body.append(holder);
  holder.select();
  const copied = document.execCommand("copy");
  holder.remove();
  focused.focus();
  if (!copied) throw new Error("O navegador não deixou copiar. Selecione o texto e use Ctrl+C.");
}
