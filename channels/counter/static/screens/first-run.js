// From the demo to the owner's own shop: the products, their columns, a name and a password.

import { get, post } from "../api.js";
import { fill, h, onSubmit } from "../dom.js";
import { counted } from "../format.js";
import { icon } from "../icons.js";
import { status } from "../live.js";
import { labelled, markFaults } from "../office/controls.js";
import { settled } from "../office/shared.js";
import { routeBlingReturn } from "../office/source-bling.js";
import { sourcePicker } from "../office/source.js";
import { button, notice, working } from "../parts.js";

const STEPS = {
  choose: [
    "Produtos",
    "Comece pelos seus produtos",
    "Leva uns cinco minutos, e a lista fica neste computador.",
  ],
  review: [
    "Conferir",
    "Veja se o Balcão entendeu",
    "Colunas de custo, margem e fornecedor nunca são lidas.",
  ],
  name: [
    "Sua loja",
    "Falta só o nome e a senha",
    "Horário, entrega e pagamento você acerta depois, em Ajustes.",
  ],
};
const NEXT = [
  ["testar", "chat", "Converse como um cliente", "Peça um preço ou mande uma lista de compras."],
  ["ajustes?horarios", "sliders", "Complete os ajustes", "Horários, entrega, pagamento e Pix."],
  ["ajustes?whatsapp", "phone", "Ligue o WhatsApp", "Quando as respostas estiverem do seu jeito."],
];

export function firstRunScreen(session) {
  const element = h("section.first-run");
  if (!session.demo) return { element, enter: () => fill(element, welcome(session.shop)) };

  const head = h("header");
  const picker = sourcePicker({ action: "Continuar", use: askName, at });
  const naming = nameForm(() => at("review"));

  function at(step) {
    const [, title, purpose] = STEPS[step];
    const marks = Object.entries(STEPS).map(([key, [name]], index) =>
      h("li", { "aria-current": key === step && "step" }, h("span.mark", index + 1), name),
    );
    fill(head, h("ol.steps", marks), h("h1", title), h("p.muted", purpose));
    picker.element.hidden = step === "name";
    naming.element.hidden = step !== "name";
    scrollTo(0, 0);
  }

  async function askName(draft) {
    const { folder } = await get("source");
    at("name");
    naming.open(draft, folder);
  }

  fill(element, head, picker.element, naming.element);
  routeBlingReturn("comecar");
  return { element, enter: () => picker.element.hasChildNodes() || picker.start() };
}

function nameForm(back) {
  const text = (autocomplete, type) => h("input", { required: true, autocomplete, type });
  const fields = {
    shop: labelled({ label: "Nome da loja", wide: true }, text("organization")),
    name: labelled(
      { label: "Seu nome", hint: "É com ele que você entra.", wide: true },
      text("username"),
    ),
    password: labelled(
      { label: "Senha", hint: "Pelo menos 8 caracteres." },
      text("new-password", "password"),
    ),
    again: labelled({ label: "Repita a senha" }, text("new-password", "password")),
  };
  const spots = Object.entries(fields).flatMap(([key, each]) => each.spots(key));
  const problem = h("div");
  const place = h("p.small");
  const submit = h("button.primary", { type: "submit" }, "Abrir a minha loja");
  let draft;

  async function create() {
    const [shop, name, password, again] = Object.values(fields).map((each) => each.value());
    if (password !== again) return markFaults(spots, { again: "As duas senhas estão diferentes." });
    fill(problem, notice("plain", "Preparando a sua loja…"));
    await post("source/use", { draft, shop, name, password });
    const { failure } = await settled();
    if (failure) throw new Error(failure);
    sessionStorage.clear(); // what was tried on the demo's products
    location.reload();
  }

  function refused(error) {
    markFaults(spots, error.fields);
    fill(problem, !error.fields && notice("bad", error.message));
  }

  const element = h(
    "form.card.form-card",
    { onsubmit: onSubmit(() => working(submit, create, refused)) },
    h(
      "div.fields",
      Object.values(fields).map((each) => each.element),
    ),
    place,
    problem,
    h("div.step-tools", button(".quiet", [icon("back"), "Voltar"], back), submit),
  );

  function open(chosen, folder) {
    draft = chosen;
    fill(place, "Os arquivos da loja vão ficar em ", h("code", folder));
    fields.shop.input.focus();
  }

  return { element, open };
}

function welcome(shop) {
  const products = counted(status.catalog?.products ?? 0, "produto", "produtos");
  const way = ([path, symbol, title, text]) =>
    h(
      "a.way.button",
      { href: `#${path}` },
      h("span.emblem", icon(symbol)),
      h("span", h("b", title), h("span.small", text)),
    );
  return [
    h(
      "header",
      h("span.emblem.done", icon("check")),
      h("h1", `${shop} está no Balcão`),
      h(
        "p.muted",
        `${products}, com os seus preços. Nenhum cliente fala com o assistente até você ligar o WhatsApp.`,
      ),
    ),
    h("div.stack.next", NEXT.map(way)),
  ];
}
