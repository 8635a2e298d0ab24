import { get } from "../api.js";
import { fill, h, onSubmit } from "../dom.js";
import { emphasised } from "../emphasis.js";
import { counted, moment, number, phone } from "../format.js";
import { icon } from "../icons.js";
import { AUTHORS, CHANNELS } from "../labels.js";
import { onStatus, status } from "../live.js";
import { conversationLink, delivery, letterhead, orderLink, quoteTable } from "../offer-parts.js";
import { badge, button, code, empty, heading, loaderFor, notice, price, table } from "../parts.js";

const PAGE = 20;
const MOST_PRINTED = 2000;
const COLUMNS = [
  ["Produto"],
  ["Estoque na hora", "amount"],
  ["Preço na hora", "amount"],
  ["Preço agora", "amount"],
];

export function shownScreen(session) {
  const box = h("input", {
    type: "search",
    "aria-label": "Referência ou telefone",
    placeholder: "Referência ou telefone do cliente",
    autocomplete: "off",
    spellcheck: "false",
    maxlength: 200,
    oninput: () => search(),
  });
  const results = h("div.stack");
  const loader = loaderFor(results);

  let [listed, version] = [PAGE, status.catalog?.version];

  function search(limit = PAGE) {
    listed = limit;
    const q = box.value.trim();
    loader.load(
      (signal) => get("shown", { q, limit }, signal),
      (found) => show(q, found),
    );
  }

  /** Paper gets today's prices, and all of a customer's records. */
  async function printAll() {
    const q = box.value.trim();
    loader.cancel();
    listed = q ? MOST_PRINTED : listed;
    show(q, await get("shown", { q, limit: listed }));
    print();
  }

  function show(q, { offers, more }) {
    if (!offers.length) return fill(results, nothing(q));
    const title = q ? counted(offers.length, "registro", "registros") : "Últimas respostas";
    fill(
      results,
      h(
        "div.on-paper",
        letterhead(session.shop, "O que foi mostrado", `Consultado em ${moment(Date.now())}`),
      ),
      h("h2.listing", title, q && more ? ", e há mais antigos" : null),
      more &&
        h("p.on-paper", `Só os ${offers.length} registros mais recentes. Há outros mais antigos.`),
      offers.map(offerCard),
      more &&
        button(".more", "Mostrar mais antigos", () =>
          search(Math.min(listed + PAGE, MOST_PRINTED)),
        ),
    );
  }

  function enter(text) {
    if (text) box.value = text;
    box.focus();
    box.select();
    search();
  }

  const element = h(
    "section.shown",
    heading(
      "O que foi mostrado",
      "As palavras exatas de cada resposta, com o preço da hora ao lado do de agora.",
      button("", [icon("print"), "Imprimir"], printAll),
    ),
    h(
      "form.search-box",
      { role: "search", onsubmit: onSubmit(() => search()) },
      icon("search"),
      box,
    ),
    results,
  );
  onStatus(({ catalog }) => {
    if (catalog?.version !== version && !element.hidden) search(listed);
    version = catalog?.version;
  });
  return { element, enter };
}

function nothing(q) {
  if (!q) {
    const advice = "Cada resposta do assistente e cada orçamento aparecem aqui.";
    return empty("clock", "Nada registrado ainda", h("p", advice));
  }
  const advice = "Digite a referência inteira, de seis letras, ou o telefone com DDD.";
  return empty("clock", `Nenhum registro para “${q}”`, h("p", advice));
}

function offerCard(offer) {
  const who = [offer.name, phone(offer.phone), CHANNELS[offer.channel] ?? offer.channel];
  const answer = offer.text || "(sem resposta: a conversa estava com a equipe)";
  const words = h(
    "dl.exchange",
    offer.question ? [h("dt", AUTHORS.customer), h("dd.words", offer.question)] : null,
    h("dt", AUTHORS[offer.author] ?? offer.author),
    h("dd.words.answer", emphasised(answer)),
  );
  return h(
    "article.card.offer-record",
    h(
      "header",
      h("h3", offer.ref),
      h("time", { datetime: offer.at }, moment(offer.at, { seconds: true })),
      h("span.muted", who.filter(Boolean).join(" · ")),
      delivery(offer.delivery),
      offer.conversation ? conversationLink(offer.conversation) : null,
      offer.order ? orderLink(offer.order, `Abrir ${offer.order} em Pedidos`) : null,
    ),
    offer.erased
      ? h("div.padded", notice("plain", "O cliente e as palavras foram apagados."))
      : words,
    offer.quote && quoteTable(offer.quote),
    offer.products.length > 0 && table(COLUMNS, offer.products.map(comparison)),
  );
}

function comparison(product) {
  const near = product.role === "suggested" && badge("warn", "Sugerido como parecido");
  return [
    [h("div", product.name), code(product.sku), " ", near],
    product.stock === null ? "não informado" : number(product.stock),
    product.price === null ? "não informado" : price(product.price, product.unit),
    product.now
      ? [change(product), " ", price(product.now.price, product.now.unit)]
      : "Saiu do catálogo",
  ];
}

function change({ price: then, unit, now }) {
  if (then === null || now.price === null) return null;
  if (unit !== now.unit) return badge("warn", "outra unidade");
  const rise = now.price - then;
  return rise
    ? badge(rise > 0 ? "bad" : "good", rise > 0 ? "subiu" : "baixou")
    : badge("plain", "igual");
}
