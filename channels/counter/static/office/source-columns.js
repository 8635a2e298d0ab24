// An export's first rows, with a choice of column for each thing that Balcão needs.

import { Loader, post } from "../api.js";
import { h, refill } from "../dom.js";
import { counted, number } from "../format.js";
import { icon } from "../icons.js";
import { productItem } from "../offer-parts.js";
import { button, notice, working } from "../parts.js";
import { labelled } from "./controls.js";

const NEEDED = { sku: "Código", description: "Descrição", price: "Preço de venda" };
const USEFUL = { unit: "Unidade", stock: "Estoque" };
const RARE = { brand: "Marca", barcode: "Código de barras", category: "Categoria" };
const FIELDS = { ...NEEDED, ...USEFUL, ...RARE };
const MARKS = { decimal: "Decimais do preço", stock_decimal: "Decimais do estoque" };
const DECIMALS = [
  ["", "Descobrir sozinho"],
  ["comma", "Vírgula: 1.234,50"],
  ["point", "Ponto: 1,234.50"],
];

export function columnsStep(first, { action, use, refused, back }) {
  const element = h("div.stack");
  const loader = new Loader(element, refused);
  let showsRare = false;

  function draw(draft) {
    const { id, name, columns, chosen, sheets, sheet, error, doubts } = draft;
    const marks = { decimal: draft.decimal, stock_decimal: draft.stock_decimal };
    const blank = Object.fromEntries(Object.keys(FIELDS).map((field) => [field, ""]));
    // A code or a name that was not found is left unset, so that the server says which is missing.
    const current = { ...blank, sku: null, description: null, ...chosen };

    function ask(change) {
      const choices = { draft: id, columns: current, sheet, ...marks, ...change };
      loader.load((signal) => post("source/columns", choices, signal), draw);
    }

    function picker([field, label]) {
      const open = columns.filter((column) => !column.is_secret);
      const none = [["", field in NEEDED && field !== "price" ? "Escolha…" : "Não tem"]];
      const options = [...none, ...open.map((column) => [column.letter, titleOf(column)])];
      const pick = (letter) => {
        // A column serves one field, but a list with no codes uses its description as one.
        const freed = Object.keys(chosen).filter((other) => chosen[other] === letter);
        const others = freed.filter((other) => !["sku", "description"].includes(other));
        const unset = Object.fromEntries(others.map((other) => [other, ""]));
        ask({ columns: { ...current, ...unset, [field]: letter } });
      };
      return select(label, options, chosen[field] ?? "", pick);
    }

    const tabs = [["", "Todas"], ...sheets.map((each) => [each, each])];
    const confirm = button(".link", "As colunas abaixo estão certas", () => ask({}));
    const next = h(
      "button.primary",
      { type: "button", disabled: Boolean(error), onclick: proceed },
      action,
    );

    function proceed() {
      if (!element.hasAttribute("aria-busy")) working(next, () => use(id), refused);
    }

    showsRare ||= doubts.includes("decimal");
    refill(
      element,
      error
        ? notice("warn", error, " ", draft === first && doubts.includes("columns") && confirm)
        : verdict(draft),
      h(
        "div.card.form-card",
        h(
          "header",
          h("h3", "Qual coluna é qual"),
          h("p.muted", "Se algum palpite estiver errado, troque."),
        ),
        h(
          "div.fields.narrow",
          sheets.length > 1 &&
            select("Aba", tabs, sheet ?? "", (picked) =>
              ask({ sheet: picked || null, columns: {} }),
            ),
          Object.entries({ ...NEEDED, ...USEFUL }).map(picker),
        ),
        h(
          "details.rare",
          { open: showsRare, ontoggle: (event) => (showsRare = event.target.open) },
          h("summary", "Mais opções"),
          h(
            "div.fields.narrow",
            Object.entries(RARE).map(picker),
            Object.entries(MARKS).map(([key, label]) =>
              select(label, DECIMALS, marks[key] ?? "", (mark) => ask({ [key]: mark || null })),
            ),
          ),
        ),
        h("p.eyebrow", `Primeiras linhas de ${name}`),
        grid(columns, chosen),
      ),
      !error &&
        h(
          "div.card.form-card",
          h(
            "header",
            h("h3", "Confira os preços"),
            h("p.muted", "Assim o Balcão leu os primeiros."),
          ),
          h(
            "ul.items",
            draft.first.map((product) => productItem(product)),
          ),
        ),
      h("div.step-tools", button(".quiet", [icon("back"), "Escolher outro"], back), next),
    );
  }

  draw(first);
  return element;
}

function verdict({ products, priced }) {
  const found = h("b", counted(products, "produto encontrado", "produtos encontrados"));
  if (!priced) return notice("warn", found, ", mas nenhum com preço. Escolha a coluna do preço.");
  return notice("good", found, priced < products ? `, ${number(priced)} com preço.` : ".");
}

function select(label, options, value, changed) {
  const control = h(
    "select",
    { "data-focus": label, onchange: () => changed(control.value) },
    options.map(([key, text]) => h("option", { value: key, selected: key === value }, text)),
  );
  return labelled({ label }, control).element;
}

function titleOf({ letter, heading, cells }) {
  return `${letter}: ${(heading || cells.find(Boolean) || "vazia").slice(0, 40)}`;
}

/** The chosen columns come first, since an ERP's export may have sixty. */
function grid(columns, chosen) {
  const roles = ({ letter }) => Object.keys(FIELDS).filter((field) => chosen[field] === letter);
  const rank = (column) => [...Object.keys(FIELDS), undefined].indexOf(roles(column)[0]);
  const sorted = [...columns].sort((a, b) => rank(a) - rank(b));
  const kind = (column) => ({ class: roles(column).length > 0 && "used" });
  const head = (column) => {
    const unused = column.is_secret ? "Nunca é lida" : "Não usada";
    const role =
      roles(column)
        .map((field) => FIELDS[field])
        .join(" e ") || unused;
    const title = [column.letter, column.heading].filter(Boolean).join(": ");
    return h("th", { scope: "col", ...kind(column) }, h("span.role", role), title);
  };
  const line = (_, at) =>
    h(
      "tr",
      sorted.map((column) => h("td", kind(column), column.cells[at])),
    );
  const table = h(
    "table",
    h("thead", h("tr", sorted.map(head))),
    h("tbody", columns[0]?.cells.map(line)),
  );
  return h("div.grid", { tabindex: 0, role: "region", "aria-label": "Primeiras linhas" }, table);
}
