import { get } from "../api.js";
import { h, redraw } from "../dom.js";
import { ago, money } from "../format.js";
import { icon } from "../icons.js";
import { onStatus, status } from "../live.js";
import { saleBadge, singleClicks } from "../offer-parts.js";
import { badge, button, empty, heading, loaderFor } from "../parts.js";
import { OrderPane } from "./orders-pane.js";
import { saleName } from "./sale-parts.js";

const PAGE = 50;
const GROUPS = {
  placed: ["A confirmar", "Quando um cliente fechar um pedido, ele aparece aqui."],
  confirmed: ["A receber", "Os pedidos confirmados esperam o pagamento aqui."],
  paid: ["A entregar", "Os pedidos pagos esperam a entrega ou a retirada aqui."],
  delivered: ["Entregues", ""],
  cancelled: ["Cancelados", ""],
  quotes: ["Orçamentos", "Os do WhatsApp e os do balcão, antes de virarem pedido."],
};

export function ordersScreen() {
  let group = "placed";
  let limit = PAGE;
  const tabs = h("div.chips", { role: "group", "aria-label": "Situação" });
  const list = h("div.waiting");
  const loader = loaderFor(list);
  const pane = new OrderPane(() => open(""));
  const desk = h("div.card.desk", list, pane.element);
  const csv = h(
    "a.button",
    { href: "api/orders.csv", download: true },
    icon("download"),
    "CSV para o ERP",
  );
  const title = heading(
    "Pedidos",
    "Confirme, receba e entregue. O cliente é avisado a cada passo.",
    csv,
  );
  const element = singleClicks(h("section.orders", title, tabs, desk));

  function open(ref) {
    pane.open(ref);
    desk.classList.toggle("reading", Boolean(ref));
    update();
  }

  function choose(chosen) {
    group = chosen;
    limit = PAGE;
    open("");
  }

  function update() {
    if (element.hidden) return;
    pane.update();
    loader.load((signal) => get("orders", { group, limit }, signal), show);
  }

  function show({ orders, counts, more }) {
    const tab = ([name, [label]]) =>
      button(".chip", [label, counts[name] > 0 && h("small", counts[name])], () => choose(name), {
        "aria-pressed": String(name === group),
        "data-focus": name,
      });
    redraw(tabs, Object.entries(GROUPS).map(tab));
    desk.classList.toggle("idle", !orders.length && !pane.ref);
    if (!orders.length)
      return redraw(list, empty("box", "Nada por aqui", h("p", GROUPS[group][1])));
    const older = () => {
      limit += PAGE;
      update();
    };
    redraw(
      list,
      h(
        "ul",
        orders.map((one) => h("li", entry(one, one.ref === pane.ref, open))),
      ),
      more && button(".link.older", "Mostrar mais antigos", older),
    );
  }

  onStatus(() => status.online && update());
  return { element, enter: (ref) => (ref ? open(ref) : update()) };
}

function entry(sale, current, open) {
  const { ref, amounts, steps } = sale;
  return h(
    "button.row.entry",
    {
      type: "button",
      "aria-current": String(current),
      "data-focus": ref,
      onclick: () => open(ref),
    },
    h(
      "span.item",
      h("b", saleName(sale)),
      h("b.amount", amounts.payable ? money(amounts.payable) : "Falta o frete"),
    ),
    h("span.last", sale.items.join(", ")),
    h(
      "span.tools",
      saleBadge(sale.status),
      sale.status === "delivered" && sale.unpaid && badge("bad", "Falta pagar"),
      h("span.small", ref, steps.length > 0 && ` · ${ago(steps.at(-1).at)}`),
    ),
  );
}
