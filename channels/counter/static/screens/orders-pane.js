// One order: what was bought, where it goes, and the next step.

import { get, post } from "../api.js";
import { fill, h } from "../dom.js";
import { money, phone, shortMoment } from "../format.js";
import { icon } from "../icons.js";
import { refresh } from "../live.js";
import { conversationLink, saleBadge } from "../offer-parts.js";
import { button, copyText, empty, loaderFor, toast } from "../parts.js";
import { orderForm } from "./orders-form.js";
import { linesTable, pdfLink, saleName, sums } from "./sale-parts.js";

const STEPS = {
  place: "Pedido",
  confirm: "Confirmado",
  pay: "Pago",
  deliver: "Entregue",
  cancel: "Cancelado",
};
const NEXT = {
  confirm: "Confirmar pedido",
  pay: "Marcar como pago",
  deliver: "Marcar como entregue",
};

export class OrderPane {
  element = h("div.pane");
  loader = loaderFor(this.element);

  constructor(close) {
    this.close = close;
    this.open("");
  }

  open(ref) {
    this.loader.cancel();
    this.ref = ref;
    this.editing = false;
    fill(this.element, !ref && empty("box", "Escolha um pedido"));
  }

  update() {
    if (!this.ref || this.editing) return;
    this.loader.load(
      (signal) => get("order", { ref: this.ref }, signal),
      (sale) => this.show(sale),
    );
  }

  /** Left alone while nothing changed, so that a live update never swallows a click. */
  show(sale) {
    const drawn = JSON.stringify(sale);
    if (drawn === this.drawn && this.element.contains(this.footer)) return;
    this.drawn = drawn;
    this.ref = sale.ref;
    this.footer = h("footer.tools", this.actions(sale));
    const body = h(
      "div.order-body",
      linesTable(sale),
      h("div.order-facts", facts(sale), sums(sale)),
    );
    fill(this.element, this.heading(sale), body, this.footer);
  }

  heading(sale) {
    const links = [
      sale.ref,
      phone(sale.phone),
      sale.conversation && conversationLink(sale.conversation),
    ];
    return h(
      "header",
      button(".quiet.back", icon("back"), this.close, { "aria-label": "Voltar à lista" }),
      h(
        "div.who",
        h("div.tools", h("h2", saleName(sale)), saleBadge(sale.status)),
        h(
          "p.small",
          links.filter(Boolean).map((part, at) => [at > 0 && " · ", part]),
        ),
      ),
      sale.status !== "draft" && pdfLink(sale),
    );
  }

  actions(sale) {
    const next = Object.keys(NEXT).filter((move) => sale.may.includes(move));
    const step = (move, at) =>
      button(at ? "" : ".primary", NEXT[move], () => this.move(sale, move));
    const isCounterQuote = !sale.conversation && !sale.steps.length;
    const edit = isCounterQuote
      ? h("a.button", { href: `#orcamento?${sale.ref}` }, "Abrir em Orçamento")
      : button("", "Editar", () => this.edit(sale));
    const copyPix = async () => {
      await copyText(sale.pix);
      toast("Código Pix copiado.");
    };
    return [
      next.map(step),
      sale.may.includes("edit") && edit,
      sale.pix ? button("", [icon("copy"), "Copiar o Pix"], copyPix) : null,
      sale.may.includes("cancel") && button(".quiet", "Cancelar", () => this.move(sale, "cancel")),
    ];
  }

  async move(sale, move) {
    const questions = {
      pay: () =>
        `O pagamento de ${money(sale.amounts.payable)} entrou mesmo? Não dá para desfazer.`,
      cancel: () => `Cancelar ${sale.ref}? Não dá para desfazer.`,
    };
    if (questions[move] && !confirm(questions[move]())) return;
    await this.act(sale, move, {});
    toast(`${STEPS[move]}: ${sale.ref}.`);
  }

  async act({ ref, revision }, action, fields) {
    const changed = await post(`order/${action}`, { ref, revision, ...fields }).finally(refresh);
    if (this.ref !== ref) return;
    this.editing = false;
    this.show(changed);
  }

  edit(sale) {
    this.loader.cancel();
    this.editing = true;
    const back = () => {
      this.editing = false;
      this.update();
    };
    fill(
      this.element,
      this.heading(sale),
      orderForm(sale, (fields) => this.act(sale, "edit", fields), back),
    );
  }
}

function facts({ checkout, destination, steps }) {
  const { handover, payment, instalments, note } = checkout;
  const where = { pickup: "Retira na loja", delivery: destination || "Endereço a combinar" };
  const paid = payment && `${payment}${instalments > 1 ? `, em ${instalments}x` : ""}`;
  const fact = (label, text) => [h("dt", label), h("dd", text || "A combinar")];
  return h(
    "dl",
    fact("Entrega", where[handover]),
    fact("Pagamento", paid),
    note && fact("Recado do cliente", note),
    steps.map(({ move, at, by }) => fact(STEPS[move], `${shortMoment(at)}${by && `, por ${by}`}`)),
  );
}
