import { get } from "../api.js";
import { fill, h, onSubmit, redraw } from "../dom.js";
import { counted, money, phone } from "../format.js";
import { icon } from "../icons.js";
import { onStatus, status } from "../live.js";
import { letterhead, orderLink, saleBadge, singleClicks } from "../offer-parts.js";
import { button, copyText, field, heading, loaderFor, notice, toast, working } from "../parts.js";
import { draft } from "./quote-draft.js";
import { listFile } from "./quote-file.js";
import { QuoteLine } from "./quote-line.js";
import { TermsFields, linesTable, pdfLink, saleName, sums } from "./sale-parts.js";

const EXAMPLE = "10 sacos de cimento\n6 joelho soldável de 25\nmeia dúzia de fita veda rosca";

export function quoteScreen(session) {
  return new QuoteEditor(session.shop).screen;
}

class QuoteEditor {
  views = []; // a view outlives redraws, and so keeps its focus
  reopened = ""; // the reference of a recorded quote that the clerk chose to edit

  pasted = h("textarea", {
    required: true,
    onkeydown: ({ key, ctrlKey, metaKey }) => {
      if (key === "Enter" && (ctrlKey || metaKey)) this.read.click();
    },
  });
  read = h("button", { type: "submit" }, "Ler a lista");
  label = h("input", { autocomplete: "off", maxlength: 200, onchange: () => this.park() });
  phone = h("input", {
    type: "tel",
    autocomplete: "off",
    maxlength: 24,
    placeholder: "(11) 91234-5678",
    onchange: () => this.park(),
  });
  terms = new TermsFields();
  checkout = h(
    "details.card.padded.checkout",
    { onchange: () => this.saveTerms() },
    h("summary", "Entrega, pagamento e desconto"),
    this.terms.element,
  );
  drafts = h("div.chips.drafts", { role: "group", "aria-label": "Rascunhos" });
  list = h("ol.card.lines", { "aria-label": "Itens" });
  sums = h("div.stack", { "aria-live": "polite" });
  problem = h("div");
  record = button(".primary", "Registrar orçamento", () => this.putOnRecord());
  editor = h("div.editor");
  sheet = h("div.stack.recorded");
  restart = button("", [icon("plus"), "Novo orçamento"], () => this.startAnother());
  loader = loaderFor(this.drafts);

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
      field("Cliente ou obra (opcional)", this.label),
      field("Telefone do cliente (opcional)", this.phone),
      this.problem,
      this.record,
      button(".quiet", [icon("trash"), "Descartar"], () => this.discard()),
    );
    fill(this.editor, h("div.stack", this.list, paste, this.checkout), this.summary);
    const title = heading(
      "Orçamento",
      "Da lista do cliente ao total, linha por linha.",
      this.restart,
    );
    const unrecorded = h("p.on-paper.unrecorded", "Registre o orçamento antes de imprimir.");
    this.element = singleClicks(
      h("section.quote", title, this.drafts, this.editor, unrecorded, this.sheet),
    );
    this.screen = { element: this.element, enter: (ref) => this.enter(ref) };
    draft.onchange = () => this.show();
    onStatus(() => status.online && !this.element.hidden && draft.open().catch(() => {}));
    this.show();
  }

  async enter(ref) {
    if (ref) history.replaceState(null, "", "#orcamento");
    await draft.open(ref || undefined).catch((error) => toast(error.message, "bad"));
    if (!draft.sale?.lines.length) this.pasted.focus();
  }

  get isEditing() {
    const { sale } = draft;
    return (
      !sale || sale.status === "draft" || (sale.ref === this.reopened && sale.may.includes("edit"))
    );
  }

  async readList() {
    const pasted = this.pasted.value;
    await draft.extend(() => ({ pasted }), draft.sale?.ref === this.reopened);
    this.pasted.value = this.pasted.value.replace(pasted, "");
    this.list.querySelector(".open .option, [aria-invalid=true]")?.focus({ preventScroll: true });
  }

  async park() {
    const fields = { label: this.label.value, phone: this.phone.value };
    this.unparked = true;
    await this.reporting(async () => {
      await draft.act("park", () => fields);
      this.unparked = false;
    });
  }

  saveTerms() {
    return this.reporting(() => {
      const terms = this.terms.read();
      return draft.act("edit", () => ({ terms }));
    });
  }

  async reporting(action) {
    fill(this.problem);
    try {
      await action();
    } catch (error) {
      fill(this.problem, notice("bad", error.message));
    }
  }

  async startAnother() {
    if (draft.sale.status === "draft") toast("O rascunho ficou guardado, no alto da tela.");
    await draft.open("");
    this.pasted.focus();
  }

  async discard() {
    if (!confirm("Descartar este orçamento?")) return;
    await draft.act("cancel");
    await draft.open("");
  }

  show() {
    const { sale } = draft;
    const lines = sale?.lines ?? [];
    const some = lines.length > 0;
    if (sale?.ref !== this.ref) {
      this.ref = sale?.ref;
      this.unparked = false;
      this.views = [];
      fill(this.list);
      fill(this.problem);
    }
    this.editor.hidden = !this.isEditing;
    this.list.hidden = this.summary.hidden = this.checkout.hidden = !some;
    this.restart.hidden = !some && this.isEditing;
    this.pasted.rows = some ? 2 : 8;
    this.pasted.placeholder = some ? "Mais itens" : `Por exemplo:\n${EXAMPLE}`;
    this.read.classList.toggle("primary", !some);
    this.record.disabled = !lines.some((line) => line.offered);
    this.showLines(lines);
    redraw(this.sheet, !this.isEditing && this.recordedSheet(sale));
    if (this.element.isConnected)
      this.loader.load(
        (signal) => get("drafts", {}, signal),
        (found) => this.showDrafts(found),
      );
    if (!sale) return;
    this.terms.show(sale);
    redraw(this.sums, sums(sale), warnings(lines));
    for (const [box, value] of [
      [this.label, sale.label],
      [this.phone, phone(sale.phone)],
    ]) {
      if (box !== document.activeElement && !this.unparked) box.value = value;
    }
  }

  showLines(lines) {
    const moved = this.views.findIndex((view, at) => view.line.asked !== lines[at]?.asked);
    if (moved >= 0) for (const view of this.views.splice(moved)) view.element.remove();
    lines.forEach((line, at) => {
      if (!this.views[at]) this.list.append((this.views[at] = new QuoteLine(line, at)).element);
      this.views[at].show(line);
    });
  }

  showDrafts({ drafts }) {
    const chip = (one) =>
      button(
        ".chip",
        [one.name || phone(one.phone) || one.items[0], h("small", money(one.amounts.goods))],
        () => draft.open(one.ref),
        { "aria-pressed": String(one.ref === this.ref), "data-focus": one.ref },
      );
    const others = drafts.some(({ ref }) => ref !== this.ref);
    redraw(this.drafts, others && [h("span.eyebrow", "Rascunhos"), drafts.map(chip)]);
  }

  putOnRecord() {
    return this.reporting(async () => {
      const fields = { label: this.label.value, phone: this.phone.value };
      await draft.act("park", () => fields);
      this.reopened = "";
      // An expired quote becomes a draft again, at today's prices.
      if (draft.sale.status === "expired") await draft.act("edit", () => ({ reprice: true }));
      await draft.act("offer");
      this.sheet.querySelector("button").focus();
    });
  }

  recordedSheet(sale) {
    const copy = async () => {
      await copyText(draft.sale.for_whatsapp);
      toast("Copiado. É só colar no WhatsApp.");
    };
    const edit = () => {
      this.reopened = draft.sale.ref;
      this.show();
    };
    const sell = async () => {
      await draft.act("confirm");
      location.hash = `pedidos?${draft.sale.ref}`;
    };
    const isQuote = ["offered", "expired"].includes(sale.status);
    return [
      h(
        "div.tools",
        button(".primary", [icon("copy"), "Copiar para o WhatsApp"], copy),
        pdfLink(sale),
        sale.may.includes("confirm") && button("", [icon("check"), "Fechar a venda"], sell),
        isQuote && button(".quiet", "Editar", edit),
      ),
      h(
        "article.card.sheet",
        letterhead(
          this.shop,
          ["Orçamento ", orderLink(sale.ref), " ", saleBadge(sale.status)],
          saleName(sale),
        ),
        linesTable(sale),
        h("div.padded", sums(sale)),
        isQuote && h("p.padded.small", "Este orçamento não é pedido nem reserva."),
      ),
    ];
  }
}

function warnings(lines) {
  const open = lines.filter((line) => !line.offered).length;
  const changed = lines.filter((line) => line.changed).length;
  const reprice = button(".link", "Atualizar os preços", () =>
    draft.act("edit", () => ({ reprice: true })),
  );
  return [
    open > 0 && notice("warn", `${counted(open, "linha fica", "linhas ficam")} fora do total.`),
    changed > 0 &&
      notice("bad", `O catálogo mudou ${counted(changed, "linha", "linhas")}. `, reprice),
  ];
}
