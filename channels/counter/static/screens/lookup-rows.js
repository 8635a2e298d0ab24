// What the lookup shows: matches, near things, and its two empty states.

import { h } from "../dom.js";
import { counted, money } from "../format.js";
import { icon } from "../icons.js";
import { ATTRIBUTES, NEAR_REASONS } from "../labels.js";
import { status } from "../live.js";
import { badge, button, code, empty, price, stock, toast } from "../parts.js";
import { draft } from "./quote-draft.js";

export function welcome(search) {
  const { products = 0, common = [] } = status.catalog ?? {};
  return empty(
    "search",
    "O que o cliente procura?",
    h("p", "Digite como ele fala, com medida ou marca, ou passe o leitor de código de barras."),
    h(
      "div.chips",
      common.map((word) => button(".chip", word, () => search(word))),
    ),
    h("p.small", counted(products, "produto no catálogo", "produtos no catálogo")),
    status.demo && badge("plain", "Loja de demonstração: produtos e preços fictícios"),
  );
}

export function nothingFound(text, suggestions) {
  const title = `Não encontrei “${text.trim()}” no catálogo`;
  if (suggestions) return h("div.summary", h("h2", title));
  const teach = h(
    "a",
    { href: `#faltas?${encodeURIComponent(text.trim())}` },
    "ensine um sinônimo",
  );
  return empty("search", title, h("p", "Se a loja vende com outro nome, ", teach, "."));
}

export function nearRows(suggestions) {
  const rows = suggestions.map(({ product, reason, instead_of: asked }) =>
    productRow(product, badge("warn", `${NEAR_REASONS[reason]}${asked && ` · pediu ${asked}`}`)),
  );
  return h(
    "div.near",
    h("h2", icon("alert"), "Parecidos: não são o que foi pedido"),
    h("ul.products", { "aria-label": "Parecidos" }, rows),
  );
}

export function productRow(product, label) {
  const add = async () => {
    await draft.add(product);
    toast(["No orçamento: ", product.name, ". ", h("a", { href: "#orcamento" }, "Abrir")]);
  };
  const attributes = Object.entries(product.attributes).map(([kind, text]) =>
    h("span.attribute", `${ATTRIBUTES[kind] ?? kind} `, h("b", text)),
  );
  const rounded = Number(product.price) !== Number(product.listed_price);
  return h(
    "li.product",
    h(
      "div.about",
      label,
      h("h3", { title: `No ERP: ${product.description}` }, product.name),
      h("p.facts", code(product.sku), attributes),
    ),
    h(
      "div.offer",
      price(product.listed_price, product.unit),
      rounded && h("span.small", `No ERP: ${money(product.price)}`),
      stock(product.stock),
    ),
    button(".add", icon("plus"), add, {
      "aria-label": `Pôr no orçamento: ${product.name}`,
      title: "Pôr no orçamento",
    }),
  );
}
