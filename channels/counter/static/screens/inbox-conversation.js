// One conversation: its history, its quote, what awaits a decision, and the reply box.

import { get, post } from "../api.js";
import { fill, h, onSubmit, redraw, submitOnEnter } from "../dom.js";
import { money, moment, number, phone } from "../format.js";
import { icon } from "../icons.js";
import { refresh } from "../live.js";
import { bubble, quoteTable } from "../offer-parts.js";
import { badge, button, empty, loaderFor, notice, toast, working } from "../parts.js";

const WINDOW_CLOSED =
  "A janela de 24 horas fechou: o WhatsApp só deixa responder quando o cliente escrever de novo. " +
  "Se for urgente, ligue para ele.";
const MAY_REPEAT = "Se a primeira chegou, o cliente recebe duas.";
const NEAR_THE_END_PIXELS = 80;
const LANGUAGES = { es: "Fala espanhol", en: "Fala inglês" };

export function customerName({ id, name, phone: digits }) {
  return name || phone(digits) || (id.startsWith("try:") ? "Cliente de teste" : "Cliente sem nome");
}

export function stateBadges(conversation) {
  const { reason, taken, held, proposals } = conversation;
  const why = conversation.reason_text.replace(/^./, (first) => first.toUpperCase());
  return [
    needsRelease(conversation) && reason !== "staff" && badge("warn", why),
    taken && badge("good", "Com a equipe"),
    held.length > 0 && badge("warn", "Resposta para aprovar"),
    proposals.length > 0 && badge("warn", "Proposta para decidir"),
    !reason && badge("plain", "Com o assistente"),
    conversation.language in LANGUAGES && badge("plain", LANGUAGES[conversation.language]),
    windowClosed(conversation) && badge("bad", "Janela fechada"),
  ];
}

/** False when a decision is all that waits: making it takes the conversation off the list. */
function needsRelease({ reason, taken, held, proposals }) {
  const decisions = { pilot: held, proposal: proposals }[reason];
  return Boolean(reason) && (taken || !decisions?.length);
}

function windowClosed(conversation) {
  return conversation.on_whatsapp && !conversation.window_open;
}

export class ConversationPane {
  id = "";
  unsent = new Map(); // what was typed for each conversation

  element = h("div.pane");
  header = h("header");
  quote = h("details.its-quote");
  messages = h("div.messages", { tabindex: 0, role: "group", "aria-label": "Histórico" });
  decisions = h("div.decisions");
  text = h("textarea", {
    rows: 2,
    required: true,
    maxlength: 4096,
    "aria-label": "Resposta ao cliente",
    placeholder: "Responder ao cliente",
    onkeydown: submitOnEnter,
    oninput: () => this.unsent.set(this.id, this.text.value),
  });
  send = h("button.primary", { type: "submit" }, icon("send"), "Enviar");
  composer = h(
    "form.composer",
    { onsubmit: onSubmit(() => working(this.send, () => this.reply())) },
    this.text,
    this.send,
  );
  loader = loaderFor(this.messages);

  constructor(close) {
    this.close = close;
    this.open("");
  }

  open(id) {
    this.loader.cancel();
    this.id = id;
    this.text.value = this.unsent.get(id) ?? "";
    const parts = [this.header, this.quote, this.messages, this.decisions].map((part) =>
      fill(part),
    );
    this.quote.hidden = true;
    this.quote.open = false;
    fill(this.element, id ? [parts, this.composer] : empty("chat", "Escolha uma conversa"));
  }

  update() {
    if (!this.id) return;
    const ask = (signal) => get("conversation", { id: this.id }, signal);
    this.loader.load(ask, (conversation) => this.show(conversation));
  }

  show(conversation) {
    const { messages } = this;
    const closed = windowClosed(conversation);
    const hidden = messages.scrollHeight - messages.scrollTop - messages.clientHeight;
    redraw(this.header, this.heading(conversation));
    this.showQuote(conversation.quote);
    const sent = conversation.history.filter(
      (line) => line.author === "customer" || line.delivery !== "held",
    );
    redraw(
      messages,
      sent.map((line) => this.message(line, conversation.unsent, closed)),
    );
    redraw(
      this.decisions,
      conversation.held.map((held) => this.heldReply(held, closed)),
      conversation.proposals.map((proposal) => this.proposal(proposal)),
      closed && notice("bad", WINDOW_CLOSED),
    );
    this.text.disabled = this.send.disabled = closed;
    if (hidden < NEAR_THE_END_PIXELS) messages.scrollTop = messages.scrollHeight;
  }

  heading(conversation) {
    const { id, name, taken, window_open: open, window_closes_at: closes } = conversation;
    const until = open && closes && `pode responder até ${moment(closes)}`;
    const facts = [name && phone(conversation.phone), until].filter(Boolean).join(" · ");
    const takeOver = async () => {
      await this.act("conversation/take", { id });
      this.text.focus();
    };
    const release = async () => {
      await this.act("conversation/release", { id });
      toast("A conversa voltou para o assistente.");
      this.close();
    };
    return [
      button(".quiet.back", icon("back"), this.close, { "aria-label": "Voltar à lista" }),
      h(
        "div.who",
        h("div.tools", h("h2", customerName(conversation)), stateBadges(conversation)),
        h("p.small", facts),
      ),
      h(
        "div.tools",
        !taken && button(".primary", "Assumir", takeOver, { "data-focus": "take" }),
        needsRelease(conversation) &&
          button("", "Devolver ao assistente", release, { "data-focus": "release" }),
      ),
    ];
  }

  showQuote(quote) {
    this.quote.hidden = !quote;
    if (!quote) return;
    const title = `Último orçamento${quote.partial ? " (parcial)" : ""}: `;
    redraw(this.quote, h("summary", title, h("b", money(quote.total))), quoteTable(quote));
  }

  message(line, unsent, closed) {
    const element = bubble(line);
    if (line.author === "customer" || !unsent.includes(line.ref)) return element;
    const resend = async () => {
      await this.act("conversation/resend", { id: line.ref });
      toast("A mensagem voltou para a fila de envio.");
    };
    const options = { disabled: closed, "data-focus": `resend:${line.ref}` };
    element.append(
      h(
        "div.tools.resend",
        button("", [icon("send"), "Reenviar"], resend, options),
        line.delivery === "unknown" && h("span.small", MAY_REPEAT),
      ),
    );
    return element;
  }

  heldReply({ id, text }, closed) {
    const decide = (approved) => () => this.act("held", { id, approved });
    return decision("Resposta do assistente, ainda não enviada", text, [
      button(".primary", [icon("check"), "Aprovar e enviar"], decide(true), {
        disabled: closed,
        "data-focus": `send:${id}`,
      }),
      button("", "Descartar e assumir", decide(false), { "data-focus": `drop:${id}` }),
    ]);
  }

  proposal({ ref: id, text, details }) {
    const decide = (approved) => () => this.act("proposal", { id, approved });
    return decision(
      "Proposta do cliente",
      [h("b", terms(details)), `\n“${text}”`],
      [
        button(".primary", [icon("check"), "Aprovar"], decide(true), { "data-focus": `yes:${id}` }),
        button("", "Recusar", decide(false), { "data-focus": `no:${id}` }),
      ],
    );
  }

  async reply() {
    const { id } = this;
    const text = this.text.value;
    await this.act("conversation/reply", { id, text });
    this.unsent.set(id, (this.unsent.get(id) ?? "").replace(text, ""));
    if (this.id !== id) return;
    this.text.value = this.unsent.get(id);
    this.messages.scrollTop = this.messages.scrollHeight;
  }

  act(path, body) {
    return post(path, body).finally(refresh);
  }
}

function terms({ kind, percent, amount, total }) {
  const size = [percent && `${number(percent)}%`, amount && money(amount)]
    .filter(Boolean)
    .join(", ");
  const asked = kind === "delivery" ? "Entrega" : "Desconto";
  return `${asked}${size && ` de ${size}`}${total ? `, num orçamento de ${money(total)}` : ""}`;
}

function decision(title, text, buttons) {
  return h("div.decision", h("h3.eyebrow", title), h("p.words", text), h("div.tools", buttons));
}
