// One section of Ajustes: its cards, and the bar that saves them.

import { get, post } from "../api.js";
import { fill, h, onSubmit } from "../dom.js";
import { moment } from "../format.js";
import { icon } from "../icons.js";
import { button, loaderFor, notice, toast, working } from "../parts.js";
import { group, markFaults } from "./controls.js";
import { author, paneHeading, settled } from "./shared.js";

const NATIONAL_HOLIDAYS = "01/01 21/04 01/05 07/09 12/10 02/11 15/11 20/11 25/12".split(" ");

const SHORTCUTS = {
  week: ([monday, ...others]) => [
    [icon("copy"), "Repetir a segunda até sexta"],
    () => others.slice(0, 4).forEach(({ input }) => (input.value = monday.input.value)),
  ],
  holidays: ([{ input }]) => [
    [icon("plus"), "Incluir os feriados nacionais"],
    () => {
      const own = input.value.split(/[\s,;]+/).filter(Boolean);
      input.value = [...new Set([...NATIONAL_HOLIDAYS, ...own])].join(", ");
    },
  ],
  credentials: (controls) =>
    controls.some(({ erase, value }) => erase && value()) && [
      [icon("close"), "Apagar os dados e desligar"],
      () => controls.forEach(({ erase, input }) => (erase ? erase() : (input.value = ""))),
    ],
};

/** `above` is an extra part, drawn over the cards and loaded again after each save. */
export function formPane(section, session, above) {
  const element = h("div.stack");
  const loader = loaderFor(element);
  let isDirty = () => false;

  function load() {
    loader.load((signal) => get("settings/form", { section }, signal), draw);
    above?.load();
  }

  function draw({ title, purpose, cards, values, version, locked, products, notes, changed }) {
    const context = { locked, products, changed: showState };
    const groups = cards.map((card) => group(card.fields, values[card.file], context, card.file));
    const state = h("div.state");
    const undo = button(".quiet", "Desfazer", load);
    const submit = h("button.primary", { type: "submit" }, "Salvar");
    const spots = () => groups.flatMap((each, at) => each.spots(cards[at].file));

    function typed() {
      const files = {};
      cards.forEach(({ file }, at) => (files[file] = { ...files[file], ...groups[at].value() }));
      return files;
    }

    function showState() {
      const dirty = isDirty();
      const last = changed && `Alterado por ${author(changed.who)}, em ${moment(changed.at)}.`;
      fill(state, dirty ? h("b", "Falta salvar.") : h("span.small", last));
      undo.hidden = !dirty;
      bar.classList.toggle("dirty", dirty);
    }

    async function save() {
      const saved = await post("settings/form", { section, version, values: typed() });
      const { failure } = await settled();
      draw(saved);
      above?.load();
      if (above) scrollTo(0, 0);
      toast(failure ?? "Salvo. Já está valendo.", failure ? "bad" : "good");
    }

    function refused(error) {
      const homeless = markFaults(spots(), error.fields);
      undo.hidden = false;
      fill(state, notice("bad", homeless.join(" ") || error.message));
    }

    const atFirst = JSON.stringify(typed());
    isDirty = () => JSON.stringify(typed()) !== atFirst;
    const bar = h("div.save-bar", { hidden: session.demo }, state, undo, submit);
    const drawn = cards.map((card, at) => cardOf(card, groups[at], showState));
    fill(
      element,
      paneHeading(title, purpose),
      notes.map(note),
      above?.element,
      h(
        "form.stack",
        { oninput: showState, onsubmit: onSubmit(() => working(submit, save, refused)) },
        h("fieldset.stack", { disabled: session.demo }, drawn),
        bar,
      ),
    );
    showState();
  }

  addEventListener("beforeunload", (event) => isDirty() && event.preventDefault());
  return { element, enter: () => isDirty() || load() };
}

function cardOf({ title, hint, layout }, { element, controls }, changed) {
  const [content, act] = SHORTCUTS[layout]?.(controls) || [];
  const press = () => {
    act();
    changed();
  };
  return h(
    `div.card.form-card${layout && `.${layout}`}`,
    h("header", h("h3", title), hint && h("p.muted", hint)),
    element,
    content && h("div", button(".chip", content, press)),
  );
}

function note({ tone, text }) {
  if (tone !== "said") return notice(tone, text);
  return h("figure.said", h("figcaption.eyebrow", "O cliente recebe"), h("p", text));
}
