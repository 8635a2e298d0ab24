// The quote being built. It lives in the tab's storage, so a reload or a new login keeps it.

import { number, readNumber } from "../format.js";

const MOST_OF_ONE_LINE = 1_000_000;
const KEY = `quote${location.pathname}`; // shops that share an address share the tab's storage

class Draft {
  lines = []; // as /api/quote/read gives them; `said` is the customer's quantity, `quantity` the clerk's
  phone = "";
  recorded = null; // the offer on record, until the next edit
  edits = 0;
  onchange = () => {};

  constructor() {
    Object.assign(this, JSON.parse(sessionStorage.getItem(KEY)));
  }

  add(product) {
    const same = this.lines.find((line) => line.product?.sku === product.sku && quantityOf(line));
    if (same) this.edit(same, { quantity: number(+(Number(quantityOf(same)) + 1).toFixed(3)) });
    else this.append([{ asked: "", quantity: "1", product }]);
  }

  append(lines) {
    const blank = {
      said: "",
      counted_in: "",
      options: [],
      total: 0,
      suggestions: [],
      unconfirmed: [],
    };
    this.lines.push(...lines.map((line) => ({ ...blank, ...line, id: this.edits++ })));
    this.changed();
  }

  edit(line, changes) {
    Object.assign(line, changes);
    this.changed();
  }

  keep(lines) {
    this.lines = lines;
    if (!lines.length) this.phone = "";
    this.changed();
  }

  changed() {
    this.edits++;
    this.recorded = null;
    this.save();
  }

  save() {
    sessionStorage.setItem(KEY, JSON.stringify(this));
    this.onchange();
  }

  get settled() {
    return this.lines.filter(isSettled);
  }

  /** What the server prices. No price is sent: it uses the catalogue's. */
  get order() {
    const open = this.lines.filter((line) => !isSettled(line));
    return {
      lines: this.settled.map((line) => ({ sku: line.product.sku, quantity: quantityOf(line) })),
      unresolved: open.map((line) => line.asked || line.product.name),
    };
  }
}

export function quantityOf(line) {
  const quantity = readNumber(line.quantity);
  const sound = quantity > 0 && quantity <= MOST_OF_ONE_LINE && !/\.\d{4}/.test(quantity);
  return sound ? quantity : null;
}

export function isSettled(line) {
  return Boolean(line.product?.price && quantityOf(line));
}

export const draft = new Draft();
