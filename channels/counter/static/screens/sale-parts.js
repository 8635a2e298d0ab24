// What Orçamento and Pedidos share: a stored quote's lines, sums, terms and actions.

import { h } from "../dom.js";
import { day, money, number, phone, readNumber } from "../format.js";
import { icon } from "../icons.js";
import { badge, code, field, price, table } from "../parts.js";

const MOST_OF_ONE_LINE = 1_000_000;
const COLUMNS = [["Produto"], ["Quantidade", "amount"], ["Preço", "amount"], ["Total", "amount"]];

export function readQuantity(typed) {
  const quantity = readNumber(typed);
  const sound = quantity > 0 && quantity <= MOST_OF_ONE_LINE && !/\.\d{4}/.test(quantity);
  return sound ? quantity : null;
}

export function saleName(sale) {
  return sale.name || phone(sale.phone) || (sale.conversation ? "Cliente sem nome" : "Balcão");
}

export function pdfLink({ ref }) {
  const href = `api/order.pdf?ref=${encodeURIComponent(ref)}`;
  return h("a.button", { href, download: true }, icon("print"), "PDF para imprimir");
}

export function caveats({ offered, product, changed }) {
  if (!offered) return [];
  const short = offered.stock !== null && Number(offered.quantity) > Number(offered.stock);
  const left = offered.stock > 0 ? `Só ${number(offered.stock)} em estoque` : "Esgotado";
  const today = product?.price && `${money(product.price)} / ${product.unit}`;
  const other = product && product.sku !== offered.sku ? `${product.name}, ` : "";
  return [
    changed && badge("bad", `O catálogo mudou: ${today ? `agora ${other}${today}` : "sem preço"}`),
    short && badge("warn", left),
    offered.equivalent && badge("warn", "Medida equivalente"),
    offered.unconfirmed.map((word) => badge("warn", `O cadastro não confirma “${word}”`)),
  ];
}

export function linesTable({ lines }) {
  const row = (line) => {
    const { offered, said, asked, amount } = line;
    if (!offered) return [[said || asked, " ", badge("warn", "Fora do total")], "", "", ""];
    return [
      [
        h("div", offered.name),
        h("div.tools", code(offered.sku), said && h("span.small", `“${said}”`), caveats(line)),
      ],
      `${number(offered.quantity)} ${offered.unit}`,
      price(offered.price),
      h("b", money(amount)),
    ];
  };
  return table(COLUMNS, lines.map(row));
}

export function sums({ amounts, lines, status, valid_until: validUntil }) {
  const { goods, discount, freight, payable } = amounts;
  const part = (label, figure) => h("p.item", h("span", label), h("span.amount", figure));
  const partial = lines.some((line) => !line.offered);
  return h(
    "div.sums",
    payable !== goods && part("Produtos", money(goods)),
    discount > 0 && part("Desconto", `− ${money(discount)}`),
    freight > 0 && part("Frete", money(freight)),
    h("h2.eyebrow", partial ? "Total parcial" : "Total"),
    payable ? h("p.grand-total", money(payable)) : h("p", badge("warn", "Falta informar o frete")),
    status === "offered" && h("p.small", `Vale até ${day(validUntil)}`),
  );
}

/** The fields for who buys, where it goes and how it is paid. */
export class TermsFields {
  name = h("input", { maxlength: 200, autocomplete: "off" });
  handover = h(
    "select",
    h("option", { value: "" }, "A combinar"),
    h("option", { value: "pickup" }, "Retira na loja"),
    h("option", { value: "delivery" }, "Entrega"),
  );
  address = h("input", { maxlength: 200, autocomplete: "off" });
  payment = h("select");
  instalments = h("input", { type: "number", min: 1, max: 48 });
  freight = h("input", { inputmode: "decimal", maxlength: 12, placeholder: "da tabela" });
  percent = h("input", { inputmode: "decimal", maxlength: 6 });
  amount = h("input", { inputmode: "decimal", maxlength: 12 });
  element = h(
    "div.terms",
    field("Nome no pedido", this.name),
    field("Entrega ou retirada", this.handover),
    field("Endereço e bairro", this.address),
    field("Frete (R$)", this.freight),
    field("Pagamento", this.payment),
    field("Parcelas", this.instalments),
    field("Desconto (%)", this.percent),
    field("Desconto (R$)", this.amount),
  );

  show({ checkout, concession, destination, payments }) {
    const ways = new Set([
      "",
      ...(payments.length ? payments : ["Pix", "Dinheiro", "Cartão"]),
      checkout.payment,
    ]);
    if (this.payment !== document.activeElement) {
      this.payment.replaceChildren(
        ...[...ways].map((way) => h("option", { value: way }, way || "A combinar")),
      );
    }
    const typed = (figure) => (figure === null ? "" : number(figure));
    const values = {
      name: checkout.name,
      handover: checkout.handover ?? "",
      address: destination,
      payment: checkout.payment,
      instalments: checkout.instalments,
      freight: typed(checkout.freight),
      percent: typed(concession.percent),
      amount: typed(concession.amount),
    };
    for (const [name, value] of Object.entries(values)) {
      if (this[name] !== document.activeElement) this[name].value = value;
    }
  }

  read() {
    return {
      name: this.name.value,
      handover: this.handover.value || null,
      address: this.address.value,
      payment: this.payment.value,
      instalments: Number(this.instalments.value) || 1,
      freight: figure(this.freight),
      percent: figure(this.percent),
      amount: figure(this.amount),
    };
  }
}

function figure({ value }) {
  if (!value.trim()) return null;
  const read = readNumber(value);
  if (!read || /\.\d{3}/.test(read)) throw new Error(`“${value}” não é um valor. Use 25 ou 25,50.`);
  return read;
}
