// Choosing the product for a line: the best few options, under a box that searches for others.

import { get } from "../api.js";
import { h, refill } from "../dom.js";
import { number } from "../format.js";
import { icon } from "../icons.js";
import { NEAR_REASONS } from "../labels.js";
import { badge, button, loaderFor, price, stock } from "../parts.js";

const OPTIONS_AT_FIRST = 4;

export function productPicker(line, pick) {
  const { asked } = line;
  const list = h("div.options");
  const loader = loaderFor(list);
  const box = h("input", {
    type: "search",
    value: asked,
    maxlength: 200,
    placeholder: "Buscar um produto para esta linha",
    "aria-label": `Buscar produto: ${asked}`,
    oninput: () => search([]),
  });

  function search(earlier) {
    const query = { q: box.value, typing: box.value !== asked, offset: earlier.length };
    loader.load(
      (signal) => get("lookup", query, signal),
      ({ hits, suggestions, total }) => {
        const options = [...earlier, ...hits];
        show(options, suggestions, total, () => search(options));
      },
    );
  }

  function show(options, suggestions, total, more) {
    const rest = `Ver mais (${options.length} de ${number(total)})`;
    refill(
      list,
      options.map((product) => option(product, pick)),
      suggestions.map(({ product, reason }) => option(product, pick, NEAR_REASONS[reason])),
      total > options.length && button(".link", rest, more, { "data-focus": "more" }),
      !options.length &&
        !suggestions.length &&
        box.value !== "" &&
        h("p.small", "Tente outras palavras."),
    );
  }

  const best = (rows) => rows.slice(0, OPTIONS_AT_FIRST);
  if (line.product) search([]);
  else show(best(line.options), best(line.suggestions), line.total, () => search([]));
  return [h("div.search-box", icon("search"), box), list];
}

function option(product, pick, nearReason) {
  const name = h("span", nearReason && [badge("warn", nearReason), " "], product.name);
  const content = [name, stock(product.stock), price(product.price, product.unit)];
  const attributes = { title: `Cód. ${product.sku}` };
  return button(
    nearReason ? ".option.near-option" : ".option",
    content,
    () => pick(product),
    attributes,
  );
}
