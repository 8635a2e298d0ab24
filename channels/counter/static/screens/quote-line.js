// One line of a quote, with what the clerk needs to settle it.

import { post } from "../api.js";
import { fill, h, redraw } from "../dom.js";
import { money, number } from "../format.js";
import { icon } from "../icons.js";
import { badge, button, code, price } from "../parts.js";
import { draft, isSettled, quantityOf } from "./quote-draft.js";
import { productPicker } from "./quote-picker.js";

export class QuoteLine {
  about = h("div.about");
  unit = h("span.small");
  total = h("b.amount");
  picker = h("div.picker");

  constructor(line, removed) {
    this.line = line;
    const label = line.asked || line.product.name;
    this.quantity = h("input", {
      value: line.quantity,
      inputmode: "decimal",
      maxlength: 12,
      "aria-label": `Quantidade: ${label}`,
      oninput: () => draft.edit(line, { quantity: this.quantity.value }),
    });
    const remove = button(".quiet", icon("close"), removed, { "aria-label": `Tirar: ${label}` });
    const quantity = h("div.quantity", this.quantity, this.unit);
    this.element = h("li.line", quantity, this.about, this.total, remove, this.picker);
    if (!line.product) this.openPicker();
  }

  /** `priced` is the server's answer for this line, once it has come. */
  show(priced) {
    const { line } = this;
    const product = priced?.product ?? line.product;
    this.element.classList.toggle("open", !isSettled(line));
    this.quantity.setAttribute("aria-invalid", String(Boolean(product) && !quantityOf(line)));
    if (this.quantity.value !== line.quantity) this.quantity.value = line.quantity;
    this.unit.textContent = product?.unit ?? "";
    this.total.textContent = priced ? money(priced.total) : "";
    const short = priced?.exceeds_stock && badge("warn", shortage(product.stock));
    const facts = product && [code(product.sku), price(product.price, product.unit)];
    const change = product && button(".link", "Trocar", () => this.openPicker().select());
    redraw(
      this.about,
      h("h2", product?.name ?? line.asked),
      line.asked && (product || line.counted_in) ? h("p.small", request(line)) : null,
      h("p.facts", facts, change, short, doubt(line), line.unconfirmed.map(unconfirmed)),
    );
  }

  openPicker() {
    const picker = productPicker(this.line, (product) => this.pick(product));
    fill(this.picker, picker);
    return this.picker.querySelector("input");
  }

  /** "50 metros" must not become 50 rolls, so the server says whether the quantity carries over. */
  async pick(product) {
    const { line } = this;
    const offered = line.options.some(({ sku }) => sku === product.sku);
    let { quantity } = line;
    if (line.product?.unit !== product.unit) {
      const { counts } = await post("quote/unit", {
        sku: product.sku,
        counted_in: line.counted_in,
      });
      const inCustomersUnit = line.product ? line.said : quantity;
      quantity = counts ? inCustomersUnit : "";
    }
    fill(this.picker);
    draft.edit(line, { product, quantity, unconfirmed: offered ? line.unconfirmed : [] });
    this.quantity.focus();
    this.quantity.select();
  }
}

function request({ said, counted_in: unit, asked }) {
  const plural = said !== "1" && /..[aeo]$/.test(unit) ? "s" : "";
  return `Pedido: ${said} ${unit ? `${unit}${plural} de` : "×"} ${asked}`;
}

function unconfirmed(word) {
  return badge("warn", `O cadastro não confirma “${word}”`);
}

function shortage(count) {
  return count > 0 ? `Só ${number(count)} em estoque` : "Esgotado";
}

function doubt(line) {
  const { product, options } = line;
  if (!product && options.length) return badge("warn", "Escolha o produto");
  if (!product) return badge("bad", "Não encontrado");
  if (!product.price) return badge("bad", "Fica fora do total");
  if (quantityOf(line)) return null;
  if (line.quantity.trim()) return badge("bad", "Quantidade inválida");
  return badge(
    "warn",
    product.unit ? `Informe a quantidade em ${product.unit}` : "Informe a quantidade",
  );
}
