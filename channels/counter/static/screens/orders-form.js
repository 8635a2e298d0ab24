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

  function addRow(product, was, identity, asked = "") {
    const box = h("input", { inputmode: "decimal", maxlength: 12, value: was });
    const [row, swaps] = [h("li.line"), h("div.picker.swaps")];
    const read = () => {
      if (!identity.sku && box.value === was) return identity;
      const quantity = readQuantity(box.value);
      if (!quantity) throw new Error(`Confira a quantidade de “${product.name}”.`);
      return { ...identity, quantity };
    };
    const remove = () => readers.delete(read) && row.remove();
    const swap = (other) => {
      if (other.unit !== product.unit) box.value = ""; // 2 rolls are not 2 metres
      [product, identity] = [other, { ...identity, sku: other.sku }];
      fill(swaps);
      draw();
      box.select();
    };
    const offerSwaps = () =>
      fill(swaps, productPicker({ asked: asked || product.name, product }, swap))
        .querySelector("input")
        .select();
    function draw() {
      const { name, unit } = product;
      box.disabled = unit === undefined;
      box.setAttribute("aria-label", `Quantidade: ${name}`);
      fill(
        row,
        h("div.quantity", box, h("span.small", unit)),
        h(
          "div",
          h("h2", name),
          button(".link", "Trocar", offerSwaps, { "aria-label": `Trocar: ${name}` }),
        ),
        button(".quiet", icon("close"), remove, { "aria-label": `Tirar: ${name}` }),
        swaps,
      );
    }
    draw();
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

  sale.lines.forEach(({ offered, product, asked }, at) => {
    const quantity = offered ? number(offered.quantity) : "";
    addRow(offered ?? product ?? { name: asked }, quantity, { at }, asked);
  });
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
