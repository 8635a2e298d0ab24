// The checklist over the WhatsApp form. The server tests each step.

import { post } from "../api.js";
import { fill, h, onSubmit } from "../dom.js";
import { icon } from "../icons.js";
import { button, loaderFor } from "../parts.js";
import { labelled } from "./controls.js";

const STATES = {
  done: ["good", "check", "feito"],
  failed: ["bad", "close", "falhou"],
  waiting: ["plain", null, "falta"],
};

export function whatsAppSteps() {
  const list = h("ol.checklist");
  const loader = loaderFor(list);
  const input = h("input", { placeholder: "https://zap.sualoja.com.br", inputmode: "url" });
  const test = h("button", { type: "submit" }, "Testar tudo");
  const address = labelled({ label: "Endereço público" }, input, h("div.joined", input, test));
  const form = h("form", { hidden: true, onsubmit: onSubmit(load) }, address.element);

  const subscribe = () => post("whatsapp/subscribe").then(load);

  function load() {
    loader.load(
      (signal) => post("whatsapp/steps", { address: input.value }, signal),
      ({ steps, configured }) => {
        form.hidden = !configured;
        fill(
          list,
          steps.map((each, at) => step(each, at, subscribe)),
        );
      },
    );
  }

  return {
    load,
    element: h("div.card.form-card", h("header", h("h3", "Passo a passo")), list, form),
  };
}

function step({ title, state, text, can_subscribe: canSubscribe }, at, subscribe) {
  const [tone, symbol, word] = STATES[state];
  const mark = h("span.mark", { role: "img", "aria-label": word }, symbol ? icon(symbol) : at + 1);
  const remedy = canSubscribe && button("", "Inscrever agora", subscribe);
  return h(`li.${tone}`, mark, h("div", h("b", title), text && h("p.small", text), remedy));
}
