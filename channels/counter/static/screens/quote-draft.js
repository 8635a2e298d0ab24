// The counter quote that this tab is working on. The server keeps it; the tab keeps its reference.

import { get, post } from "../api.js";

const KEY = `draft${location.pathname}`; // shops that share an address share the tab's storage

class Draft {
  sale = null; // as the server last gave it
  onchange = () => {};
  #last = Promise.resolve();

  /** One request at a time, so that each change is made to the revision before it. */
  #queued(work) {
    const done = this.#last.then(work);
    this.#last = done.catch(() => {});
    return done;
  }

  #keep(sale) {
    this.sale = sale;
    sessionStorage.setItem(KEY, sale?.ref ?? "");
    this.onchange();
  }

  async #read(ref = sessionStorage.getItem(KEY)) {
    this.#keep(ref ? await get("order", { ref }) : null);
  }

  /** Opens another, or with "" none. With no argument, reads this one again. */
  open(ref) {
    return this.#queued(() => this.#read(ref));
  }

  /** `fields(sale)` gives the request. After a failure the page shows what is really stored. */
  act(action, fields = () => ({})) {
    return this.#queued(() => this.#post(action, fields));
  }

  async #post(action, fields) {
    const { ref, revision } = this.sale;
    const seen = action === "park" ? { ref } : { ref, revision };
    try {
      this.#keep(await post(`order/${action}`, { ...seen, ...fields(this.sale) }));
    } catch (error) {
      await this.#read().catch(() => this.onchange());
      throw error;
    }
  }

  /** New items never join a quote on record, which is the last customer's, unless it is `reopened`. */
  extend(fields, reopened = false) {
    return this.#queued(async () => {
      await this.#read().catch(() => this.#keep(null));
      if (!reopened && this.sale?.status !== "draft") this.#keep(await post("order/new"));
      await this.#post("edit", fields);
    });
  }

  add({ sku }) {
    return this.extend((sale) => {
      const at = sale.lines.findIndex((line) => line.offered?.sku === sku);
      if (at < 0) return { lines: [...rows(sale), { sku, quantity: "1" }] };
      const quantity = (Number(sale.lines[at].quantity) + 1).toFixed(3);
      return { lines: rows(sale).with(at, { at, quantity }) };
    });
  }

  /** Changes one line, or with null takes it out. */
  editLine(at, change) {
    const count = this.sale.lines.length;
    return this.act("edit", (sale) => {
      if (sale.lines.length < count) throw new Error("A lista mudou. Confira e tente de novo.");
      return {
        lines: change ? rows(sale).with(at, { at, ...change }) : rows(sale).toSpliced(at, 1),
      };
    });
  }
}

function rows(sale) {
  return sale.lines.map((_, at) => ({ at }));
}

export const draft = new Draft();
