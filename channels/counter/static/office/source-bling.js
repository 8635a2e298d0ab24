// Connecting Bling: the app's two codes, the owner's approval there, and the first reading.

import { get, post } from "../api.js";
import { fill, h, onSubmit } from "../dom.js";
import { number } from "../format.js";
import { button, notice, working } from "../parts.js";
import { labelled } from "./controls.js";
import { pause } from "./shared.js";

const POLL_MILLISECONDS = 1000;
const OWN_ADDRESS = location.origin + location.pathname;

// Bling sends the browser back to the page's address, with its answer in the query.
let answer = new URLSearchParams(location.search);

/** Opens `screen` if the page was loaded by Bling's redirect, and drops the code from the address. */
export function routeBlingReturn(screen) {
  if (answer.has("state")) history.replaceState(null, "", `${OWN_ADDRESS}#${screen}`);
}

export function returnedFromBling() {
  const { state, code } = Object.fromEntries(answer);
  answer = new URLSearchParams();
  if (state && !code) throw new Error("O Bling não deu a autorização. Tente de novo.");
  return state && post("source/bling/read", { draft: state, code });
}

export function blingForm({ refused, back }) {
  const input = (kind) => h(kind, { required: true, autocomplete: "off", spellcheck: "false" });
  const client = labelled({ label: "Client ID" }, input("input"));
  const secret = labelled({ label: "Client Secret" }, input("input.secret"));
  const submit = h("button.primary", { type: "submit" }, "Autorizar no Bling");

  async function connect() {
    const app = { client_id: client.value(), client_secret: secret.value() };
    location.assign((await post("source/bling", app)).url);
  }

  return h(
    "form.card.form-card",
    { onsubmit: onSubmit(() => working(submit, connect, refused)) },
    h("header", h("h3", "Conectar o Bling")),
    h(
      "ol.how",
      h("li", "No Bling, abra a Central de Extensões › Área do integrador, e crie um aplicativo."),
      h("li", "Em “Link de redirecionamento”, cole ", h("code", OWN_ADDRESS)),
      h("li", "Nos escopos, marque Produtos. O Balcão só lê, e não altera nada no Bling."),
      h("li", "Salve, e copie para cá os dois códigos que aparecem."),
    ),
    h("div.fields", client.element, secret.element),
    h("div.step-tools", button(".quiet", "Voltar", back), submit),
  );
}

export function blingReading(first, { action, use, refused, back }) {
  const state = h("div.stack");
  const proceed = () => working(next, () => use(first.id), refused);
  const next = h("button.primary", { type: "button", onclick: proceed }, action);
  const again = async () => follow(await post("source/bling/read", { draft: first.id }));

  async function follow(draft) {
    const { ready, error, done, total } = draft;
    next.disabled = !ready;
    if (error)
      return fill(state, notice("bad", error, " ", button(".link", "Tentar de novo", again)));
    if (ready)
      return fill(state, notice("good", "O Bling está conectado, e os produtos foram lidos."));
    fill(
      state,
      h("b", `Lendo os produtos: ${number(done)}${total ? ` de ${number(total)}` : ""}`),
      h("progress", total ? { max: total, value: done } : {}),
      h("p.small", "O Bling libera cerca de 180 por minuto. Pode fechar a página e voltar depois."),
    );
    await pause(POLL_MILLISECONDS);
    const now = await get("source").catch(() => ({ bling: draft }));
    if (state.isConnected && now.bling) follow(now.bling);
  }

  follow(first);
  return h(
    "div.card.form-card",
    state,
    h("div.step-tools", button(".quiet", "Escolher outro", back), next),
  );
}
