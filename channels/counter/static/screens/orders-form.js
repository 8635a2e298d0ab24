// Editing an order. It is saved all at once, so that the customer gets one message.

import { fill, h } from "../dom.js";
import { number } from "../format.js";
import { icon } from "../icons.js";
import { button, notice } from "../parts.js";
import { productPicker } from "./quote-picker.js";
import { TermsFields, readQuantity } from "./sale-parts.js";

export function orderForm(sale, save, back) {
  const readers = new Set();
  const list = h("ol.lines");
  const picker = h("div.picker");
  const terms = new TermsFields();
  terms.show(sale);

  function addRow({ name, unit }, was, identity) {
    const box = h("input", {
      inputmode: "decimal",
      maxlength: 12,
      value: was,
      "aria-label": `Quantidade: ${name}`,
    });
    const read = () => {
      if (!identity.sku && box.value === was) return identity;
      const quantity = readQuantity(box.value);
      if (!quantity) throw new Error(`Confira a quantidade de “${name}”.`);
      return { ...identity, quantity };
    };
    const remove = () => readers.delete(read) && row.remove();
    const row = h(
      "li.line",
      h("div.quantity", box, h("span.small", unit)),
      h("h2", name),
      button(".quiet", icon("close"), remove, { "aria-label": `Tirar: ${name}` }),
    );
    box.disabled = unit === undefined;
    readers.add(read);
    list.append(row);
    return box;
  }

  function search() {
    const blank = { asked: "", options: [], suggestions: [], total: 0 };
    const pick = (product) => {
      fill(picker);
      addRow(product, "1", { sku: product.sku }).select();
    };
    fill(picker, productPicker(blank, pick)).querySelector("input").focus();
  }

  sale.lines.forEach(({ offered, product, asked }, at) =>
    addRow(offered ?? product ?? { name: asked }, offered ? number(offered.quantity) : "", { at }),
  );
  const submit = () => save({ lines: [...readers].map((read) => read()), terms: terms.read() });
  return [
    h(
      "div.order-body",
      list,
      h(
        "div.padded.stack",
        h("div.tools", button("", [icon("plus"), "Acrescentar produto"], search)),
        picker,
        terms.element,
        sale.status === "confirmed" &&
          notice("warn", "Um pedido alterado precisa ser confirmado de novo."),
      ),
    ),
    h(
      "footer.tools",
      button(".primary", sale.conversation ? "Salvar e avisar o cliente" : "Salvar", submit),
      button(".quiet", "Voltar sem salvar", back),
    ),
  ];
}
