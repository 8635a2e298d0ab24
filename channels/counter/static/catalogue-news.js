// The warnings about the catalogue, and the dialog in which a person looks at what changed.

import { post } from "./api.js";
import { closeDialogs, h } from "./dom.js";
import { counted, money, number } from "./format.js";
import { status } from "./live.js";
import { button, code, notice, table, toast } from "./parts.js";

const REVIEWS = {
  catalog_shrunk: reviewHeld,
  catalog_held: reviewHeld,
  catalog_unconfirmed: reviewUnconfirmed,
};

export function faultNotice({ kind, text }, news) {
  const review = news && REVIEWS[kind];
  const reasons = review === reviewHeld ? news.held.map((each) => each.text) : [];
  const cause = [news?.causes[kind], ...reasons].filter(Boolean).join(" ");
  return notice(
    kind === "catalog_unconfirmed" ? "warn" : "bad",
    h("span", text, cause && ` ${cause}`),
    " ",
    // The button outlives a redraw, so it reads the news when it is pressed.
    review && button(".link", "Conferir", () => review(status.catalog.news)),
  );
}

export function syncNotice(news) {
  const { done, total } = news?.syncing ?? {};
  if (!(total - done > 30)) return null;
  return notice("plain", `Lendo o catálogo: ${number(done)} de ${number(total)} produtos.`);
}

function reviewHeld({ held, offered }) {
  const accept = () => acceptAndClose({ version: offered }, "Catálogo atualizado.");
  const sections = held.map(({ reason, text, examples }) =>
    h("section", h("h3", text), examples.length > 0 && changes(examples, reason)),
  );
  open(
    "O que mudou na nova exportação",
    "Se foi engano, corrija no sistema e exporte de novo: este aviso some sozinho.",
    sections,
    button(".primary", "Usar mesmo assim", accept),
  );
}

function reviewUnconfirmed({ to_confirm: listed, unconfirmed, offered, held }) {
  const skus = listed.map(({ after }) => after.sku);
  const confirm = (some) => acceptAndClose({ version: offered, skus: some }, "Preço confirmado.");
  const ready = offered !== "" && held.length === 0;
  const one = ({ after }) => ready && button("", "Confirmar", () => confirm([after.sku]));
  const others = unconfirmed - listed.length;
  open(
    counted(unconfirmed, "preço a confirmar", "preços a confirmar"),
    ready
      ? "Até alguém confirmar, o assistente não informa estes preços. Se estiver errado, corrija no sistema."
      : "Resolva primeiro o aviso sobre a nova exportação.",
    [changes(listed, "prices", one), others > 0 && h("p", `E mais ${number(others)}.`)],
    ready && skus.length > 1 && button(".primary", `Confirmar os ${skus.length}`, () => confirm(skus)),
  );
}

async function acceptAndClose(acceptance, done) {
  try {
    await post("catalog/accept", acceptance);
    toast(done);
  } finally {
    closeDialogs();
  }
}

function open(title, advice, content, action) {
  const dialog = h(
    "dialog.news",
    { "aria-label": title, onclose: () => dialog.remove() },
    h("h2", title),
    h("p", advice),
    content,
    h("footer", button("", "Fechar", closeDialogs, { autofocus: true }), action),
  );
  document.body.append(dialog);
  dialog.showModal();
}

function changes(examples, reason, control) {
  const kind = reason === "names" ? null : "amount";
  const columns = [["Produto"], ["Antes", kind], ["Agora", kind], ...(control ? [[""]] : [])];
  const rows = examples.map((change) => {
    const { sku, description } = change.before ?? change.after;
    const cells = [change.before, change.after].map((row) => stated(row, reason));
    return [h("span", description, " ", code(sku)), ...cells, ...(control ? [control(change)] : [])];
  });
  return table(columns, rows);
}

function stated(row, reason) {
  if (!row) return "não consta";
  if (reason === "names") return row.description;
  if (reason === "no_stock") {
    return row.stock === null ? "não informado" : `${number(row.stock)} em estoque`;
  }
  if (!(Number(row.price) > 0)) return "sem preço";
  return money(row.price) + (row.unit && `\u00a0/\u00a0${row.unit}`);
}
