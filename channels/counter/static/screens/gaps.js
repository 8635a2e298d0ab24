import { get } from "../api.js";
import { simulateButton } from "../demo.js";
import { h, redraw } from "../dom.js";
import { ago, counted, number } from "../format.js";
import { icon } from "../icons.js";
import { onStatus, status } from "../live.js";
import { recordLink } from "../offer-parts.js";
import { badge, button, empty, heading, loaderFor } from "../parts.js";
import { taughtList } from "./gaps-taught.js";
import { teachDialog } from "./gaps-teach.js";

const PAGE = 50;
const PERIODS = {
  1: "Últimas 24 horas",
  7: "Últimos 7 dias",
  30: "Últimos 30 dias",
  365: "Último ano",
};
const KINDS = {
  not_carried: { title: "Não temos", fix: "Compre, ou ensine um sinônimo", teachable: true },
  sold_out: { title: "Esgotado", fix: "Reponha o estoque" },
  no_data: { title: "Falta o dado", fix: "Complete o cadastro ou as políticas" },
  not_understood: {
    title: "Não entendeu",
    fix: "Ensine a palavra, se for produto",
    teachable: true,
  },
  out_of_scope: { title: "Fora do assunto", fix: "Em geral, nada a fazer" },
};

export function gapsScreen() {
  let [kind, limit] = ["", PAGE];
  const period = h(
    "select",
    { "aria-label": "Período", onchange: update },
    Object.entries(PERIODS).map(([value, label]) =>
      h("option", { value, selected: value === "30" }, label),
    ),
  );
  const download = h("a.button", { download: true }, icon("download"), "Planilha");
  const report = h("div.report");
  const loader = loaderFor(report);
  const taught = taughtList(update);
  const teaching = teachDialog(update);
  const title = heading(
    "Faltas",
    "O que os clientes pediram e não levaram.",
    period,
    download,
    button(".primary", [icon("plus"), "Ensinar"], () => teaching.open("")),
  );
  const element = h("section.gaps", title, report, taught.element, teaching.element);

  function update() {
    const query = kind ? { days: period.value, kind } : { days: period.value };
    download.href = `api/gaps.csv?${new URLSearchParams(query)}`;
    loader.load((signal) => get("gaps", { ...query, limit }, signal), show);
    taught.update();
  }

  function choose(chosen) {
    kind = chosen === kind ? "" : chosen;
    update();
  }

  function more() {
    limit += PAGE;
    update();
  }

  function show({ counts, gaps, total }) {
    if (!Object.values(counts).some(Boolean)) return redraw(report, nothingMissed());
    const all = kind && button(".link", "Ver todas", () => choose(""));
    const ranking = h(
      "div.card.ranking",
      h("div.item.padded", h("h2", kind ? KINDS[kind].title : "Mais pedidos"), all),
      h(
        "ol",
        gaps.map((gap) => gapRow(gap, gaps[0].count, teaching.open)),
      ),
      !gaps.length && empty("check", "Nenhuma falta deste tipo"),
      gaps.length < total &&
        button(".row.rest", `Mostrar mais (${number(gaps.length)} de ${number(total)})`, more),
    );
    redraw(report, chart(counts, kind, choose), ranking);
  }

  function enter(said) {
    update();
    if (!said) return;
    history.replaceState(null, "", "#faltas");
    teaching.open(said);
  }

  onStatus(() => status.online && !element.hidden && update());
  return { element, enter };
}

function nothingMissed() {
  const how =
    "Quando o assistente não achar um produto ou não souber responder, o pedido aparece aqui.";
  return empty("chart", "Nenhuma falta neste período", h("p", how), simulateButton());
}

export function meter(kind, share) {
  const filled = h(`span.${kind}`);
  filled.style.width = `${100 * share}%`;
  return h("span.meter", filled);
}

function chart(counts, chosen, choose) {
  const total = Object.values(counts).reduce((sum, count) => sum + count);
  const bars = Object.entries(KINDS).map(([kind, { title, fix }]) => {
    const content = [
      h("span.item", title, h("b.amount", number(counts[kind]))),
      meter(kind, counts[kind] / total),
      h("span.small", fix),
    ];
    const attributes = { "aria-pressed": String(kind === chosen), "data-focus": kind };
    return button(".row.kind", content, () => choose(kind), attributes);
  });
  const title = h(
    "div.item.padded",
    h("h2", "Por tipo"),
    h("span.small", `${number(total)} no total`),
  );
  return h("div.card.kinds", title, bars);
}

function gapRow(gap, most, teach) {
  const { title, teachable } = KINDS[gap.kind];
  const facts = [title, counted(gap.customers, "cliente", "clientes"), ago(gap.last_at)].join(
    " · ",
  );
  const action = gap.found_now
    ? badge("good", gap.kind === "sold_out" ? "Já chegou" : "Agora encontra")
    : teachable &&
      button("", "Ensinar", () => teach(gap.subject), {
        "aria-label": `Ensinar sinônimo: ${gap.subject}`,
        "data-focus": `${gap.kind}:${gap.subject}`,
      });
  return h(
    "li.gap",
    h(
      "div.about",
      h("h3", gap.subject),
      gap.question !== gap.subject && h("p.last", `“${gap.question}”`),
      h("p.small", facts, gap.ref && [" · ", recordLink(gap.ref)]),
    ),
    h("div.times", meter(gap.kind, gap.count / most), h("b.amount", `${number(gap.count)}×`)),
    h("div.action", action),
  );
}
