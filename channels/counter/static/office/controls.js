// Draws the fields that the server describes. The server also reads them: all go back as typed.
// A control is { element, value(), spots(place) }, and a spot is a place that can show a fault.

import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { icon } from "../icons.js";
import { badge, button, code, copyText, loaderFor, price, toast } from "../parts.js";

const OPTIONS_SHOWN = 6;
const LINES = { list: 1, long: 3 };
let serial = 0;

/** `form` has `products`, `locked`, and `changed()` for changes that fire no input event. */
export function group(fields, values, form, file = "") {
  const controls = fields.map((field) => {
    const build = BUILDERS[field.control] ?? typed;
    const locked = form.locked.includes(`${file}/${field.key}`);
    return { field, ...(locked ? fixed : build)(field, values[field.key], form) };
  });
  const grid = (rare) =>
    h(
      "div.fields",
      controls.filter(({ field }) => field.rare === rare).map(({ element }) => element),
    );
  const hasRare = fields.some((field) => field.rare);
  return {
    controls,
    element: [grid(false), hasRare && h("details.rare", h("summary", "Mais opções"), grid(true))],
    value: () => Object.fromEntries(controls.map(({ field, value }) => [field.key, value()])),
    spots: (place) => controls.flatMap(({ field, spots }) => spots(`${place}/${field.key}`)),
  };
}

/** A label, a control, a hint, and room for a fault. */
export function labelled({ label, hint, wide }, input, shown = input) {
  const id = (input.id = `field-${++serial}`);
  const fault = h("p.fault", { id: `${id}-fault` });
  input.setAttribute("aria-describedby", `${id}-fault ${id}-hint`);
  const element = h(
    `div.field${wide ? ".wide" : ""}`,
    h("label", { for: id }, label),
    shown,
    fault,
    hint && h("p.small", { id: `${id}-hint` }, hint),
  );
  const mark = (text) => {
    fill(fault, text);
    input.setAttribute("aria-invalid", Boolean(text));
  };
  input.addEventListener("input", () => mark(""));
  return { element, input, value: () => input.value, spots: (place) => [{ place, mark, input }] };
}

/** Shows each fault at the nearest spot that holds its place, and returns those that have none. */
export function markFaults(spots, faults = {}) {
  for (const spot of spots) spot.mark("");
  const marked = new Set();
  const homeless = Object.entries(faults).filter(([place, text]) => {
    const holders = spots.filter((spot) => `${place}/`.startsWith(`${spot.place}/`));
    const spot = holders.sort((a, b) => b.place.length - a.place.length)[0];
    spot?.mark(text);
    marked.add(spot);
    for (let at = spot?.input; at; at = at.parentElement) if (at.matches("details")) at.open = true;
    return !spot;
  });
  const first = spots.find((spot) => marked.has(spot));
  first?.input.focus({ preventScroll: true });
  first?.input.scrollIntoView({ block: "center" });
  return homeless.map(([, text]) => text);
}

function typed(field, value) {
  const { control, before, after, example } = field;
  const input = h(control in LINES ? "textarea" : "input", {
    placeholder: example,
    autocomplete: "off",
    inputmode: control === "figure" && "decimal",
    rows: LINES[control],
  });
  input.value = value;
  const affix = (text) => text && h("span", { "aria-hidden": "true" }, text);
  const shown = before || after ? h("div.affixed", affix(before), input, affix(after)) : input;
  return labelled(field, input, shown);
}

function fixed(field, value) {
  const input = h("input", { disabled: true, value: "Definido por quem instalou o Balcão" });
  return { ...labelled({ ...field, hint: "" }, input), value: () => value };
}

function choice(field, value) {
  const known = field.options.some(([key]) => key === value);
  const options = known ? field.options : [...field.options, [value, value]];
  const select = h(
    "select",
    options.map(([key, text]) => h("option", { value: key, selected: key === value }, text)),
  );
  return labelled(field, select);
}

function toggle({ label }, value) {
  const input = h("input", { type: "checkbox", role: "switch", checked: value });
  const element = h("label.switch.wide", input, label);
  return { element, input, value: () => input.checked, spots: () => [] };
}

/** The server says only whether there is one. Sending that back keeps it, and "" erases it. */
function secret(field, isSet, form) {
  const input = h("input.secret", {
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
  });
  let kept = isSet;
  input.placeholder = isSet ? "Guardado. Cole para trocar." : "";
  const erase = () => {
    kept = input.value = input.placeholder = "";
  };
  const invent = async () => {
    const bytes = crypto.getRandomValues(new Uint8Array(16));
    input.value = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
    form.changed();
    await copyText(input.value);
    toast("Copiado. Guarde-o para colar na Meta.");
  };
  const isOwn = field.key.endsWith("verify_token");
  const shown = isOwn ? h("div.joined", input, button("", "Gerar e copiar", invent)) : input;
  return { ...labelled(field, input, shown), erase, value: () => input.value || kept };
}

function product(field, sku, form) {
  const input = h("input", {
    type: "search",
    placeholder: "Digite para buscar",
    autocomplete: "off",
  });
  const options = h("div.choices");
  const chosen = h("div.chosen");
  const loader = loaderFor(options);

  function draw() {
    const known = form.products[sku];
    const name = known?.name ?? badge("warn", "Não está no catálogo");
    const change = () => {
      pick("");
      input.focus();
    };
    const unit = known?.unit && h("span.code", ` · ${known.unit}`);
    const about = h("span.about", code(sku), unit);
    fill(chosen, h("span", name, about), button(".link", "Trocar", change));
    chosen.hidden = !sku;
    input.hidden = Boolean(sku);
  }

  function pick(picked) {
    sku = picked;
    input.value = "";
    loader.cancel();
    fill(options);
    draw();
    form.changed();
  }

  function option(hit) {
    form.products[hit.sku] = hit;
    const line = h("span.item", h("span", hit.name), price(hit.listed_price, hit.unit));
    return button(".row", line, () => pick(hit.sku));
  }

  input.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  input.addEventListener("input", () =>
    loader.load(
      (signal) => get("lookup", { q: input.value, typing: true }, signal),
      ({ hits }) => {
        const none = input.value.trim() && !hits.length && h("p.small", "Tente outras palavras.");
        fill(options, hits.slice(0, OPTIONS_SHOWN).map(option), none);
      },
    ),
  );
  draw();
  return { ...labelled(field, input, [chosen, input, options]), value: () => sku };
}

function rows(field, values, form) {
  const list = h(`div.rows.${field.layout}`);
  const adders = h("div.chips");
  const fault = h("p.fault", { tabindex: -1 });
  const first = field.fields[0].key;
  let items = [];

  function add(value) {
    const item = { ...row(field, value, form, () => remove(item)), origin: value._at };
    items.push(item);
    list.append(item.element);
    return item;
  }

  function remove(item) {
    items = items.filter((other) => other !== item);
    item.element.remove();
    edited();
  }

  function start(value) {
    const item = add(value);
    item.element.open = true;
    edited();
    item.controls[value[first] ? 1 : 0].input?.focus();
  }

  function edited() {
    offer();
    form.changed();
  }

  function offer() {
    const taken = items.map((item) => item.value()[first].toLowerCase());
    const presets = Object.entries(field.presets).filter(
      ([name]) => !taken.includes(name.toLowerCase()),
    );
    const adder = (kind, text, value) => button(kind, [icon("plus"), text], () => start(value));
    fill(
      adders,
      presets.map(([name, value]) => adder(".chip", name, value)),
      adder(Object.keys(field.presets).length ? ".chip" : "", field.add, field.blank),
    );
  }

  values.forEach(add);
  offer();
  return {
    element: h("div.wide.stack", field.hint && h("p.small", field.hint), list, fault, adders),
    value: () => items.map((item) => ({ ...item.value(), _at: item.origin })),
    spots: (place) => [
      { place, input: fault, mark: (text) => fill(fault, text) },
      ...items.flatMap((item, at) => item.spots(`${place}/${at}`)),
    ],
  };
}

function row(field, value, form, remove) {
  const inner = group(field.fields, value, form);
  const fault = h("p.fault", { tabindex: -1 });
  const label = `Remover ${field.label.toLowerCase()}`;
  const own = (place) => ({ place, input: fault, mark: (text) => fill(fault, text) });
  const spots = (place) => [own(place), ...inner.spots(place)];
  if (field.layout !== "folded") {
    const bin = button(".quiet.bin", icon("trash"), remove, { "aria-label": label, title: label });
    return {
      ...inner,
      spots,
      element: h("div.entry-row", h("div.stack", inner.element, fault), bin),
    };
  }
  const summary = h("summary");
  const retitle = () => {
    const now = inner.value();
    const state = now.validated ? badge("good", "Em uso") : badge("warn", "Falta conferir");
    fill(summary, icon("next"), h("b", now[field.fields[0].key] || "Nova regra"), state);
  };
  const bin = h("div", button(".quiet", [icon("trash"), label], remove));
  retitle();
  const body = h("div.stack", fault, inner.element, bin);
  return { ...inner, spots, element: h("details.fold", { oninput: retitle }, summary, body) };
}

const BUILDERS = { choice, switch: toggle, secret, product, rows };
