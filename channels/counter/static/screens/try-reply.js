// A reply of the test chat, drawn from its blocks.

import { h } from "../dom.js";
import { emphasised } from "../emphasis.js";

const words = (text) => (text ? h("p.words", emphasised(text)) : null);

const BLOCKS = {
  text: ({ text }) => words(text),
  total: ({ total, text }) => [h("p.reply-total", h("b", total)), words(text)],
  rows: ({ rows }) =>
    h(
      "ol.reply-rows",
      rows.map(({ name, price, stock }) =>
        h("li", name, h("div", h("b", price), h("span.muted", ` · ${stock}`))),
      ),
    ),
  lines: ({ lines }) => {
    const head = ["Produto", "Total"].map((title) => h("th", { scope: "col" }, title));
    return h("table.reply-lines", h("thead", h("tr", head)), h("tbody", lines.map(quoteLine)));
  },
};

function quoteLine({ text, number, name, quantity, price, total, notes }) {
  if (text) return h("tr", h("td", { colspan: 2 }, words(text)));
  const details = [`${quantity} × ${price}`, ...notes].map((detail) => h("div.detail", detail));
  return h("tr", h("td", `${number}. ${name}`, details), h("td.line-total", total));
}

export function replyBubble({ reply, blocks }) {
  return h(
    "div.bubble.reply",
    blocks.length ? blocks.map((block) => BLOCKS[block.kind](block)) : words(reply),
  );
}
