import { get, post } from "../api.js";
import { setSound, soundIsOn } from "../chime.js";
import { simulateButton } from "../demo.js";
import { h, onSubmit, redraw } from "../dom.js";
import { ago } from "../format.js";
import { icon } from "../icons.js";
import { singleClicks } from "../offer-parts.js";
import { onStatus, refresh, status } from "../live.js";
import { button, empty, heading, loaderFor, toast } from "../parts.js";
import { ConversationPane, customerName, stateBadges } from "./inbox-conversation.js";
import { resendButton } from "./inbox-decisions.js";

const PAGE = 30;

export function inboxScreen() {
  let everyone = false;
  let limit = PAGE;
  const list = h("div.entries");
  const tabs = h("div.chips");
  const box = h("input", {
    type: "search",
    maxlength: 200,
    "aria-label": "Buscar conversa",
    placeholder: "Nome ou telefone",
    oninput: () => choose(true),
  });
  const search = h(
    "form.search-box",
    { role: "search", onsubmit: onSubmit(update) },
    icon("search"),
    box,
  );
  const loader = loaderFor(list);
  const pane = new ConversationPane(() => open(""));
  const desk = h(
    "div.card.desk",
    h("div.waiting", h("div.finder", tabs, search), list),
    pane.element,
  );
  const pause = shopSwitch("paused", "Pausar o assistente", "Ninguém recebe resposta automática");
  const pilot = shopSwitch("pilot", "Modo piloto", "Cada resposta espera um clique de aprovação");
  const sound = toggle("Som", "Toca quando alguém espera", setSound);
  sound.control.checked = soundIsOn();
  const title = heading(
    "Conversas",
    "Quem espera uma pessoa, e todas as outras.",
    pause,
    pilot,
    sound,
  );
  const element = singleClicks(h("section.inbox", title, desk));

  function choose(all, most = PAGE) {
    everyone = all;
    limit = most;
    if (!all) box.value = "";
    update();
  }

  function tab(label, all) {
    const attributes = { "aria-pressed": String(everyone === all), "data-focus": label };
    return button(".chip", label, () => choose(all), attributes);
  }

  function open(id) {
    pane.open(id);
    desk.classList.toggle("reading", Boolean(id));
    update();
  }

  function update() {
    pause.control.checked = status.paused;
    pilot.control.checked = status.pilot;
    if (element.hidden) return;
    pane.update();
    redraw(tabs, tab("Esperando", false), tab("Todas", true));
    const query = { q: box.value.trim(), limit };
    loader.load((signal) => get(everyone ? "conversations" : "inbox", query, signal), show);
  }

  function show({ conversations, more }) {
    desk.classList.toggle("idle", !conversations.length && !pane.id && !everyone);
    if (!conversations.length)
      return redraw(list, everyone ? empty("search", "Nenhuma conversa") : nobody());
    const items = conversations.map((one) =>
      h(
        "li",
        entry(one, one.id === pane.id, open),
        one.id !== pane.id && [quickApproval(one), quickResend(one)],
      ),
    );
    redraw(
      list,
      h("ul", { "aria-label": everyone ? "Todas" : "Esperando" }, items),
      more && button(".link.older", "Mostrar mais antigas", () => choose(true, limit + PAGE)),
    );
  }

  onStatus(() => status.online && update());
  return { element, enter: (id) => (id ? open(id) : update()) };
}

function entry(conversation, current, open) {
  const { id, last_text: lastText } = conversation;
  const since = conversation.since ?? conversation.last_at;
  return h(
    "button.row.entry",
    { type: "button", "aria-current": String(current), "data-focus": id, onclick: () => open(id) },
    h("span.item", h("b", customerName(conversation)), since && h("span.small.amount", ago(since))),
    h("span.last", lastText),
    h("span.tools", stateBadges(conversation)),
  );
}

/** In pilot mode, the oldest held reply is read and approved without opening the conversation. */
function quickApproval({ held: [oldest], window_open: open }) {
  if (!oldest || !open || oldest.repriced.length) return null;
  const approve = () => post("held", { id: oldest.id, approved: true }).finally(refresh);
  const send = button(".primary", "Aprovar e enviar", approve, { "data-focus": oldest.id });
  return h("div.decision", h("p.words", oldest.text), send);
}

function quickResend({ failures: [oldest], window_open: open }) {
  if (!oldest) return null;
  return h(
    "div.decision",
    h("p.words", oldest.text),
    h("p.small", oldest.why),
    resendButton(oldest, !open),
  );
}

function nobody() {
  const how = "Quando um cliente pedir uma pessoa, a conversa aparece aqui, com um aviso sonoro.";
  return empty("inbox", "Ninguém esperando", h("p", how), simulateButton());
}

function toggle(label, title, changed) {
  const onchange = (event) => changed(event.target.checked);
  return h(
    "label.switch",
    { title },
    h("input", { type: "checkbox", role: "switch", onchange }),
    label,
  );
}

function shopSwitch(name, label, title) {
  return toggle(label, title, async (on) => {
    await post("switches", { [name]: on }).catch((error) => toast(error.message, "bad"));
    refresh();
  });
}
