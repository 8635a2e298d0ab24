// One doubt about the catalogue with its remedies, and one decision with its undoing.

import { fill, h, onSubmit } from "../dom.js";
import { counted, moment, money, readNumber } from "../format.js";
import { badge, button, code, notice, price, stock, working } from "../parts.js";

export const CONCERNS = {
  absurd_price: { title: "Preço absurdo", tone: "bad", dismiss: "O preço está certo" },
  no_price: { title: "Sem preço", tone: "warn", dismiss: "Deixar sem preço" },
  same_name: { title: "Preços em conflito", tone: "warn", dismiss: "Deixar como está" },
  pack: { title: "Embalagem", tone: "plain", dismiss: "Deixar como está" },
};

function consequence({ concern, beside, products: [{ unit }] }) {
  if (beside) {
    return `Um parecido, ${beside.name}, custa ${money(beside.listed_price)}. O cliente não recebe este preço.`;
  }
  return {
    no_price: "O cliente ouve que o preço precisa ser confirmado.",
    same_name: "O mesmo nome tem mais de um preço, e o cliente não sabe qual vale.",
    pack: `Não se sabe quanto vem em 1 ${unit || "unidade"}, então o assistente precisa perguntar.`,
  }[concern];
}

export function worryCard(worry, decide) {
  const { concern, met, products } = worry;
  const { title, tone, dismiss } = CONCERNS[concern];
  const act = (action, rows, done, value = "") =>
    decide({ action, concern, skus: rows.map(({ sku }) => sku), value }, done);
  const seen = met > 0 && h("b.met", `Apareceu ${counted(met, "vez", "vezes")}`);
  return h(
    "article.card.worry",
    h(
      "header",
      h(
        "div",
        h("h2", products[0].name, " ", badge(tone, title), " ", seen),
        h("p.small", consequence(worry)),
      ),
      button(".quiet", dismiss, () => act("dismiss", products, "Saiu da lista.")),
    ),
    products.map((product) => productLine(product, worry, act)),
  );
}

function productLine(product, { concern, products }, act) {
  const tools = h("div.tools");
  const others = products.filter((other) => other !== product);
  const setPrice = (rows, value) =>
    act("price", rows, `O cliente agora ouve ${money(value)}.`, value);
  const typedPrice = (typed) => {
    const value = readNumber(typed.replace(/^\s*R\$/i, ""));
    if (value === null) throw new Error("Digite o preço assim: 39,50 ou 1.250,00.");
    return setPrice([product], value);
  };
  const typedHolds = (typed) => act("holds", [product], "Embalagem declarada.", typed);
  const ask = (label, attributes, save) => () => {
    fill(tools, entry(label, attributes, save, offer));
    tools.querySelector("input").focus();
  };
  const askPrice = ask(
    "Preço certo, em R$",
    { inputmode: "decimal", placeholder: "0,00" },
    typedPrice,
  );
  const askHolds = ask(`1 ${product.unit} tem`, { placeholder: "100, 50 m, 2,3 m²" }, typedHolds);
  // A price for one unit says nothing of another.
  const isComparable = others.length > 0 && others.every(({ unit }) => unit === product.unit);
  const differing = others.filter((other) => other.price !== product.price);

  function offer() {
    fill(
      tools,
      isComparable &&
        button(".remedy", "Vale este preço", () => setPrice(differing, product.price)),
      concern === "pack" && button(".remedy", "Dizer quanto vem", askHolds),
      concern !== "pack" && button(others.length ? "" : ".remedy", "Corrigir preço", askPrice),
      button("", "Ocultar", () => act("hide", [product], "O cliente não vê mais este produto.")),
    );
  }

  offer();
  const facts = h("div.facts", code(product.sku), product.stock !== null && stock(product.stock));
  return h("div.doubted", facts, price(product.listed_price, product.unit), tools);
}

function entry(label, attributes, save, cancel) {
  const input = h("input", { required: true, maxlength: 40, autocomplete: "off", ...attributes });
  const fault = h("div.refusal");
  const submit = h("button.primary", { type: "submit" }, "Salvar");
  const refused = (error) => fill(fault, notice("bad", error.message));
  const onsubmit = onSubmit(() => working(submit, () => save(input.value), refused));
  const onkeydown = ({ key }) => key === "Escape" && cancel();
  const controls = [
    h("label", h("span.small", label), input),
    submit,
    button(".quiet", "Cancelar", cancel),
  ];
  return h("form.tools", { onsubmit, onkeydown }, controls, fault);
}

export function decisionCard({ corrections, stands }, undo) {
  const [{ decision, description, by, at, undone_by: undoneBy }] = corrections;
  const undone =
    undoneBy !== null && badge("plain", undoneBy ? `Desfeito por ${undoneBy}` : "Desfeito");
  const line = (each) =>
    h(
      "p",
      code(each.sku),
      " ",
      effect(each),
      " ",
      each.lapsed && badge("warn", "Caducou: o sistema mudou o preço"),
    );
  return h(
    "article.card.worry",
    h(
      "header",
      h(
        "div",
        h("h2", description),
        corrections.map(line),
        h("p.small", `${by || "Dono"} · ${moment(at)}`),
      ),
      stands ? button("", "Desfazer", () => undo(decision)) : undone,
    ),
  );
}

function effect({ action, concern, value, unit, erp_price: erp }) {
  if (action === "price") {
    return [h("b", money(value)), ` (no sistema: ${Number(erp) > 0 ? money(erp) : "sem preço"})`];
  }
  if (action === "holds") return `1 ${unit} tem ${value}`;
  if (action === "hide") return "Oculto dos clientes";
  return concern === "absurd_price" ? "Preço confirmado" : "Deixado como está";
}
