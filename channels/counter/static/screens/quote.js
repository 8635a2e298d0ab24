import { Loader, post } from "../api.js";
import { fill, h, onSubmit } from "../dom.js";
import { counted, day, money, moment, number, phone } from "../format.js";
import { icon } from "../icons.js";
import { onStatus, status } from "../live.js";
import { letterhead, quoteTable, recordLink } from "../offer-parts.js";
import { button, copyText, failure, field, heading, notice, toast, working } from "../parts.js";
import { draft } from "./quote-draft.js";
import { listFile } from "./quote-file.js";
import { QuoteLine } from "./quote-line.js";

const EXAMPLE = "10 sacos de cimento\n6 joelho soldável de 25\nmeia dúzia de fita veda rosca";

export function quoteScreen(session) {
  return new QuoteEditor(session.shop).screen;
}

class QuoteEditor {
  views = new Map(); // by line id; a view outlives redraws, and so keeps its focus
  version = status.catalog?.version;

  pasted = h("textarea", {
    required: true,
    onkeydown: ({ key, ctrlKey, metaKey }) => {
      if (key === "Enter" && (ctrlKey || metaKey)) this.read.click();
    },
  });
  read = h("button", { type: "submit" }, "Ler a lista");
  phone = h("input", {
    type: "tel",
    autocomplete: "off",
    maxlength: 24,
    value: draft.phone,
    placeholder: "(11) 91234-5678",
    oninput: () => (draft.phone = this.phone.value),
  });
  list = h("ol.card.lines", { "aria-label": "Itens" });
  sums = h("div.stack", { "aria-live": "polite" });
  problem = h("div");
  record = button(".primary", "Registrar orçamento", () => this.putOnRecord());
  editor = h("div.editor");
  sheet = h("div.stack.recorded");
  restart = button("", [icon("plus"), "Novo orçamento"], () => this.clear());
  loader = new Loader(this.sums, (error, retry) => fill(this.sums, failure(error, retry)));

  constructor(shop) {
    this.shop = shop;
    const { read } = this;
    const unread = h("div");
    const refused = (error) => fill(unread, notice("bad", error.message));
    const paste = h(
      "form.card.padded.stack",
      { onsubmit: onSubmit(() => fill(unread) && working(read, () => this.readList(), refused)) },
      field("Cole a lista do cliente, um item por linha", this.pasted),
      unread,
      h(
        "div.tools",
        read,
        listFile(this.pasted, unread),
        h("span.small", "ou adicione pela ", h("a", { href: "#busca" }, "Busca")),
      ),
    );
    this.summary = h(
      "aside.card.padded.stack.totals",
      this.sums,
      field("Telefone do cliente (opcional)", this.phone),
      this.problem,
      this.record,
      h("p.small", "Registrado, o orçamento ganha uma referência e pode ser impresso ou copiado."),
    );
    fill(this.editor, h("div.stack", this.list, paste), this.summary);
    const title = heading(
      "Orçamento",
      "Da lista do cliente ao total, linha por linha.",
      this.restart,
    );
    const unrecorded = h("p.on-paper.unrecorded", "Registre o orçamento antes de imprimir.");
    const element = h("section.quote", title, this.editor, unrecorded, this.sheet);
    this.screen = { element, enter: () => draft.lines.length || this.pasted.focus() };
    draft.onchange = () => this.show();
    onStatus(({ catalog }) => {
      if (catalog?.version === this.version) return;
      this.version = catalog.version;
      this.show();
    });
    this.show();
  }

  async readList() {
    const text = this.pasted.value;
    const { lines } = await post("quote/read", { text });
    this.pasted.value = this.pasted.value.replace(text, "");
    draft.append(
      lines.map((line) => {
        const said = number(line.quantity);
        return { ...line, said, quantity: line.status === "unit" ? "" : said };
      }),
    );
    this.list.querySelector(".open .option, [aria-invalid=true]")?.focus({ preventScroll: true });
  }

  clear() {
    const unsaved = !draft.recorded && "Descartar este orçamento, que não foi registrado?";
    if (unsaved && !confirm(unsaved)) return;
    this.phone.value = "";
    draft.keep([]);
    this.pasted.focus();
  }

  show() {
    const some = draft.lines.length > 0;
    this.editor.hidden = Boolean(draft.recorded);
    this.list.hidden = this.summary.hidden = this.restart.hidden = !some;
    this.pasted.rows = some ? 2 : 8;
    this.pasted.placeholder = some ? "Mais itens" : `Por exemplo:\n${EXAMPLE}`;
    this.read.classList.toggle("primary", !some);
    this.record.disabled = !draft.settled.length;
    fill(this.problem);
    fill(this.sheet, draft.recorded && this.recordedSheet(draft.recorded));
    this.syncLines();
    if (!some || draft.recorded) return this.loader.cancel();
    const { settled, order } = draft;
    this.loader.load(
      (signal) => post("quote/price", order, signal),
      (quote) => {
        settled.forEach((line, at) => this.views.get(line.id).show(quote.lines[at]));
        fill(this.sums, sums(quote, order.unresolved.length));
      },
    );
  }

  syncLines() {
    for (const [id, view] of this.views) {
      if (draft.lines.some((line) => line.id === id)) continue;
      view.element.remove();
      this.views.delete(id);
    }
    const settled = new Set(draft.settled);
    for (const line of draft.lines) {
      const known = this.views.has(line.id);
      if (!known) {
        const remove = () => draft.keep(draft.lines.filter((other) => other !== line));
        this.views.set(line.id, new QuoteLine(line, remove));
        this.list.append(this.views.get(line.id).element);
      }
      // A settled line is redrawn when its price arrives, so that its total does not blink.
      if (!known || !settled.has(line)) this.views.get(line.id).show();
    }
  }

  async putOnRecord() {
    const { edits, order } = draft;
    try {
      const offer = await post("quote/record", { ...order, phone: draft.phone });
      if (edits !== draft.edits) throw new Error("O orçamento mudou. Registre de novo.");
      draft.recorded = { ...offer, unresolved: order.unresolved };
      draft.save();
      this.sheet.querySelector("button").focus();
    } catch (error) {
      fill(this.problem, notice("bad", error.message));
    }
  }

  recordedSheet(offer) {
    const copy = async () => {
      await copyText(offer.for_whatsapp);
      toast("Copiado. É só colar no WhatsApp.");
    };
    const { unresolved, quote } = offer;
    const customer = offer.phone && ` · Cliente ${phone(offer.phone)}`;
    return [
      h(
        "div.tools",
        button(".primary", [icon("copy"), "Copiar para o WhatsApp"], copy),
        button("", [icon("print"), "Imprimir"], () => print()),
        button(".quiet", "Editar", () => draft.changed()),
      ),
      h(
        "article.card.sheet",
        letterhead(this.shop, ["Orçamento ", recordLink(offer.ref)], moment(offer.at) + customer),
        quoteTable(quote),
        unresolved.length > 0 &&
          h(
            "div.padded",
            h("h3", "Fora do total"),
            h(
              "ul",
              unresolved.map((text) => h("li", text)),
            ),
          ),
        h("p.padded.small", "Este orçamento não é pedido nem reserva."),
      ),
    ];
  }
}

function sums({ lines, total, partial, valid_until: validUntil }, open) {
  const priced = counted(lines.length, "item", "itens");
  return [
    h(
      "div",
      h("h2.eyebrow", partial ? "Total parcial" : "Total"),
      h("p.grand-total", money(total)),
      h("p.small", priced, validUntil && ` · vale até ${day(validUntil)}`),
    ),
    open > 0 && notice("warn", `${counted(open, "linha fica", "linhas ficam")} fora do total.`),
  ];
}
