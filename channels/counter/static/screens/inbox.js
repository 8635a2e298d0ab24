import { get, post } from "../api.js";
import { setSound, soundIsOn } from "../chime.js";
import { simulateButton } from "../demo.js";
import { h, redraw } from "../dom.js";
import { ago } from "../format.js";
import { onStatus, refresh, status } from "../live.js";
import { button, empty, heading, loaderFor, toast } from "../parts.js";
import { ConversationPane, customerName, stateBadges } from "./inbox-conversation.js";

export function inboxScreen() {
  const list = h("div.waiting");
  const loader = loaderFor(list);
  const pane = new ConversationPane(() => open(""));
  const desk = h("div.card.desk", list, pane.element);
  const pause = shopSwitch("paused", "Pausar o assistente", "Ninguém recebe resposta automática");
  const pilot = shopSwitch("pilot", "Modo piloto", "Cada resposta espera um clique de aprovação");
  const sound = toggle("Som", "Toca quando alguém espera", setSound);
  sound.control.checked = soundIsOn();
  const title = heading("Conversas", "Clientes que esperam uma pessoa.", pause, pilot, sound);
  const element = h("section.inbox", title, desk);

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
    loader.load((signal) => get("inbox", {}, signal), show);
  }

  function show({ conversations }) {
    desk.classList.toggle("idle", !conversations.length && !pane.id);
    if (!conversations.length) return redraw(list, nobody());
    const items = conversations.map((one) =>
      h("li", entry(one, one.id === pane.id, open), one.id !== pane.id && quickApproval(one)),
    );
    redraw(list, h("ul", { "aria-label": "Esperando" }, items));
  }

  onStatus(() => status.online && update());
  return { element, enter: (id) => (id ? open(id) : update()) };
}

function entry(conversation, current, open) {
  const { id, since, last_text: lastText } = conversation;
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
  if (!oldest || !open) return null;
  const approve = () => post("held", { id: oldest.id, approved: true }).finally(refresh);
  const send = button(".primary", "Aprovar e enviar", approve, { "data-focus": oldest.id });
  return h("div.decision", h("p.words", oldest.text), send);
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
