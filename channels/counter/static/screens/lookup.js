import { get } from "../api.js";
import { fill, h, refill } from "../dom.js";
import { counted, number } from "../format.js";
import { icon } from "../icons.js";
import { ATTRIBUTES } from "../labels.js";
import { onStatus, status } from "../live.js";
import { button, loaderFor, notice } from "../parts.js";
import { nearRows, nothingFound, productRow, welcome } from "./lookup-rows.js";

const TYPING_PAUSE_MILLISECONDS = 60;
const CHIPS_SHOWN = 6;
const ORDERS = {
  relevance: "Mais relevantes",
  cheapest: "Menor preço",
  dearest: "Maior preço",
  smallest: "Menor medida",
  largest: "Maior medida",
};
const KEYS = [
  ["↑ ↓", "escolher"],
  ["Enter", "pôr no orçamento"],
  ["Esc", "limpar"],
];

export function lookupScreen() {
  return new Lookup().screen;
}

class Lookup {
  filters = []; // [kind, text] of each pressed chip
  expanded = new Set(); // the facets that show all their chips
  typing = true;
  found = null;
  selected = -1;
  version = status.catalog?.version;

  box = h("input", {
    type: "search",
    "aria-label": "Buscar produto",
    placeholder: "Produto, medida ou código",
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
    enterkeyhint: "search",
    maxlength: 200,
    oninput: () => this.typed(),
    onkeydown: (event) => this.pressed(event),
  });
  order = h(
    "select",
    { "aria-label": "Ordem", "data-focus": "order", onchange: () => this.search() },
    Object.entries(ORDERS).map(([value, label]) => h("option", { value }, label)),
  );
  results = h("div.results");
  spoken = h("p.unseen", { role: "status" });
  loader = loaderFor(this.results);

  constructor() {
    const search = h("div.search-box", { role: "search" }, icon("search"), this.box);
    const element = h("section.lookup", h("h1.unseen", "Busca"), search, this.spoken, this.results);
    this.screen = { element, enter: (text) => this.enter(text) };
    // A scanner types wherever the focus is, so any character goes to the box.
    addEventListener("keydown", (event) => {
      const character = /^\S$/.test(event.key) && !event.ctrlKey && !event.altKey && !event.metaKey;
      const away = element.offsetParent && event.target !== this.box;
      if (away && (character || event.key === "Escape")) this.enter();
      if (away && /^Arrow(Up|Down)$/.test(event.key) && event.target !== this.order) {
        this.box.focus();
        this.pressed(event);
      }
    });
    onStatus(({ catalog }) => {
      if (catalog?.version === this.version) return;
      this.version = catalog.version;
      this.search();
    });
    this.search();
  }

  enter(text) {
    if (text) this.replaceText(text);
    this.box.focus();
    this.box.select();
  }

  replaceText(text) {
    this.box.value = text;
    this.filters = [];
    this.typing = false;
    this.search();
    this.box.focus();
  }

  typed() {
    this.loader.cancel();
    this.filters = [];
    this.typing = true;
    this.found = null;
    this.select(-1);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.search(), TYPING_PAUSE_MILLISECONDS);
  }

  pressed(event) {
    const action = {
      ArrowDown: () => this.down(),
      ArrowUp: () => this.select(Math.max(this.selected - 1, -1)),
      Enter: () => this.confirm(),
      Escape: () => this.replaceText(""),
    }[event.key];
    if (!action || event.isComposing) return;
    event.preventDefault();
    action();
  }

  /** A scanner ends with Enter. The text stays selected, so the next code replaces it. */
  confirm() {
    const row = this.rows()[this.selected];
    if (row) row.querySelector("button").click();
    else {
      this.typing = false;
      this.search();
    }
    this.select(-1);
    this.box.select();
  }

  down() {
    const next = this.selected + 1;
    if (next < this.rows().length) this.select(next);
    else if (this.found && this.found.hits.length < this.found.total) this.more(next);
  }

  /** While a search is on its way, the rows on screen answer an older one. */
  rows() {
    return this.found ? this.results.querySelectorAll(".product") : [];
  }

  select(at) {
    this.selected = at;
    this.results.querySelectorAll(".product").forEach((row, index) => {
      row.classList.toggle("selected", index === at);
      if (index !== at) return;
      row.scrollIntoView({ block: "nearest" });
      this.spoken.textContent = row.innerText;
    });
  }

  ask(offset, signal) {
    const query = { q: this.box.value, typing: this.typing, order: this.order.value, offset };
    const chips = JSON.stringify(Object.fromEntries(this.filters));
    return get("lookup", { ...query, chips }, signal);
  }

  search() {
    clearTimeout(this.timer);
    this.expanded.clear();
    this.selected = -1;
    this.found = null;
    if (this.results.offsetParent) scrollTo(0, 0);
    if (this.box.value.trim()) {
      this.loader.load(
        (signal) => this.ask(0, signal),
        (found) => this.show(found),
      );
    } else {
      this.loader.cancel();
      this.order.value = "relevance";
      fill(
        this.results,
        welcome((text) => this.replaceText(text)),
      );
    }
  }

  more(selected = this.selected) {
    if (!this.found) return;
    const { hits } = this.found;
    this.loader.load(
      (signal) => this.ask(hits.length, signal),
      (page) => {
        this.selected = selected;
        this.show({ ...this.found, total: page.total, hits: [...hits, ...page.hits] });
      },
    );
  }

  show(found) {
    this.found = found;
    const { total, suggestions } = found;
    const summary = total ? counted(total, "produto", "produtos") : "Nenhum produto encontrado";
    const list = h(
      "div.found",
      total ? this.matches(found, summary) : nothingFound(this.box.value, suggestions.length),
      suggestions.length > 0 && nearRows(suggestions),
      h(
        "p.keys",
        KEYS.map(([key, effect]) => h("span", h("kbd", key), effect)),
      ),
    );
    refill(this.results, this.facets(found), list);
    this.spoken.textContent = summary;
    this.select(this.selected);
  }

  matches({ hits, total, unconfirmed }, summary) {
    const silent = unconfirmed.map((word) => `“${word}”`).join(", ");
    const rest = `Mostrar mais (${number(hits.length)} de ${number(total)})`;
    return [
      h("div.summary", h("h2", summary), total > 1 && this.order),
      silent ? notice("warn", `O cadastro não confirma ${silent}.`) : null,
      h(
        "ul.card.products",
        { "aria-label": "Produtos" },
        hits.map((hit) => productRow(hit)),
      ),
      hits.length < total && button(".more", rest, () => this.more(), { "data-focus": "more" }),
    ];
  }

  facets({ facets }) {
    const pressed = this.filters.map(([kind, text]) => this.facet(kind, [[text]]));
    const open = facets
      .filter(({ kind }) => !this.filters.some(([used]) => used === kind))
      .map(({ kind, options }) => this.facet(kind, options));
    const groups = [...pressed, ...open];
    return groups.length > 0 && h("aside.facets", { "aria-label": "Filtros" }, groups);
  }

  facet(kind, options) {
    const all = this.expanded.has(kind) || options.length <= CHIPS_SHOWN + 1;
    const chips = options.slice(0, all ? undefined : CHIPS_SHOWN).map((o) => this.chip(kind, ...o));
    if (!all) {
      const expand = () => {
        this.expanded.add(kind);
        if (this.found) this.show(this.found);
      };
      const focus = { "data-focus": `${kind}:${options[CHIPS_SHOWN][0]}` };
      chips.push(button(".link", `mais ${options.length - CHIPS_SHOWN}`, expand, focus));
    }
    const title = ATTRIBUTES[kind] ?? kind;
    return h("div.facet", { role: "group", "aria-label": title }, h("h2", title), chips);
  }

  chip(kind, text, count) {
    const pressed = count === undefined;
    const toggle = () => {
      const others = this.filters.filter(([used]) => used !== kind);
      this.filters = pressed ? others : [...others, [kind, text]];
      this.search();
      // On a touch screen, the focus would raise the keyboard over the results.
      if (!matchMedia("(pointer: coarse)").matches) this.box.focus();
    };
    const content = [text, pressed ? icon("close") : h("small", number(count))];
    const attributes = { "aria-pressed": String(pressed), "data-focus": `${kind}:${text}` };
    return button(".chip", content, toggle, attributes);
  }
}
