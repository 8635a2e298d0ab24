// One line of a quote, with what the clerk needs to settle it.

import { fill, h, redraw } from "../dom.js";
import { money, number } from "../format.js";
import { icon } from "../icons.js";
import { badge, button, code, price, toast } from "../parts.js";
import { draft } from "./quote-draft.js";
import { productPicker } from "./quote-picker.js";
import { caveats, readQuantity } from "./sale-parts.js";

export class QuoteLine {
  about = h("div.about");
  unit = h("span.small");
  total = h("b.amount");
  picker = h("div.picker");
  typing = false;

  constructor(line, at) {
    this.line = line;
    this.at = at;
    this.quantity = h("input", {
      inputmode: "decimal",
      maxlength: 12,
      "aria-label": `Quantidade: ${line.asked}`,
      oninput: () => {
        this.typing = true;
        this.total.textContent = "";
      },
      onchange: () => this.saveQuantity(),
      onblur: () => this.typing && this.saveQuantity(), // retyping the same figure is no change
    });
    const remove = button(".quiet", icon("close"), () => draft.editLine(at, null), {
      "aria-label": `Tirar: ${line.asked}`,
    });
    const quantity = h("div.quantity", this.quantity, this.unit);
    this.element = h("li.line", quantity, this.about, this.total, remove, this.picker);
    if (!line.product && !line.offered) this.openPicker();
  }

  show(line) {
    this.line = line;
    const { offered, asked, said, alternatives } = line;
    const product = offered ?? line.product;
    this.element.classList.toggle("open", !offered || line.changed);
    this.quantity.disabled = !product;
    this.quantity.setAttribute("aria-invalid", String(Boolean(product) && !offered));
    if (!this.typing) this.quantity.value = offered ? number(offered.quantity) : "";
    this.unit.textContent = product?.unit ?? "";
    this.total.textContent = offered && !this.typing ? money(line.amount) : "";
    const assumed = offered?.assumed && !line.chosen;
    const always = async () => {
      await draft.act("usual", () => ({ at: this.at }));
      toast(`Quem pedir “${asked}” passa a receber este produto.`);
    };
    redraw(
      this.about,
      h("h2", product?.name ?? asked),
      said ? h("p.small", `Pedido: “${said}”`) : null,
      h(
        "p.facts",
        product && [
          code(product.sku),
          price(product.price, product.unit),
          button(".link", "Trocar", () => this.openPicker().select()),
        ],
        offered && said && (assumed || line.chosen)
          ? button(".link", "Usar sempre este", always)
          : null,
        caveats(line),
        !offered && doubt(line),
      ),
      assumed &&
        h(
          "p.small",
          badge("plain", "Presumido"),
          alternatives.length > 0 && ` Também há: ${alternatives.join(", ")}`,
        ),
    );
  }

  async saveQuantity() {
    const quantity = readQuantity(this.quantity.value);
    this.typing = false;
    try {
      if (!quantity) throw new Error("Quantidade inválida. Use 3 ou 1,5.");
      await draft.editLine(this.at, { quantity });
    } catch (error) {
      toast(error.message, "bad");
      this.show(this.line);
    }
  }

  openPicker() {
    fill(
      this.picker,
      productPicker(this.line, (product) => this.pick(product)),
    );
    return this.picker.querySelector("input");
  }

  /** The server keeps the quantity only where it counts the new row's unit. */
  async pick({ sku }) {
    await draft.editLine(this.at, { sku });
    fill(this.picker);
    this.quantity.focus();
    this.quantity.select();
  }
}

function doubt({ product, options }) {
  if (!product && options.length) return badge("warn", "Escolha o produto");
  if (!product) return badge("bad", "Não encontrado");
  if (!product.price) return badge("bad", "Fica fora do total");
  return badge(
    "warn",
    product.unit ? `Informe a quantidade em ${product.unit}` : "Informe a quantidade",
  );
}
