// One conversation: its history, its quote, what awaits a decision, and the reply box.

import { get, post } from "../api.js";
import { fill, h, onSubmit, redraw, submitOnEnter } from "../dom.js";
import { money, moment, phone } from "../format.js";
import { icon } from "../icons.js";
import { refresh } from "../live.js";
import { bubble, orderLink, quoteTable, saleBadge } from "../offer-parts.js";
import { badge, button, empty, loaderFor, notice, toast, working } from "../parts.js";
import { heldReply, proposal, resendButton } from "./inbox-decisions.js";

const WINDOW_CLOSED =
  "A janela de 24 horas fechou: o WhatsApp só deixa responder quando o cliente escrever de novo. " +
  "Se for urgente, ligue para ele.";
const NEAR_THE_END_PIXELS = 80;
const LANGUAGES = { es: "Fala espanhol", en: "Fala inglês" };

export function customerName({ id, name, phone: digits }) {
  return name || phone(digits) || (id.startsWith("try:") ? "Cliente de teste" : "Cliente sem nome");
}

export function stateBadges(conversation) {
  const { reason, taken, held, proposals } = conversation;
  const why = conversation.reason_text.replace(/^./, (first) => first.toUpperCase());
  return [
    hasOwnReason(conversation) && reason !== "staff" && badge("warn", why),
    taken && badge("good", `Com ${conversation.taken_by || "a equipe"}`),
    conversation.failures.length > 0 &&
      reason !== "undelivered" &&
      badge("bad", "Mensagem não enviada"),
    held.length > 0 && badge("warn", "Resposta para aprovar"),
    proposals.length > 0 && badge("warn", "Proposta para decidir"),
    !reason && badge("plain", "Com o assistente"),
    conversation.language in LANGUAGES && badge("plain", LANGUAGES[conversation.language]),
    windowClosed(conversation) && badge("bad", "Janela fechada"),
  ];
}

/** False when a decision is all that waits: making it takes the conversation off the list. */
function hasOwnReason({ reason, taken, held, proposals }) {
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
  orders = h("div.tools.its-orders");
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
    this.pending = "";
    this.text.value = this.unsent.get(id) ?? "";
    const parts = [this.header, this.orders, this.quote, this.messages, this.decisions].map(
      (part) => fill(part),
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
    redraw(this.orders, conversation.orders.map(orderSummary));
    this.showQuote(conversation.quote);
    const sent = conversation.history.filter(
      (line) => line.author === "customer" || line.delivery !== "held",
    );
    redraw(
      messages,
      sent.map((line) => this.message(line, conversation.failures, closed)),
    );
    // Drawn only when they change, so that a live update never undoes an edit in progress.
    const pending = JSON.stringify([conversation.held, conversation.proposals, closed]);
    if (pending !== this.pending) {
      this.pending = pending;
      fill(
        this.decisions,
        conversation.held.map((held, at) => heldReply(held, at === 0, closed)),
        conversation.proposals.map((one) => proposal(one, closed)),
        closed && notice("bad", WINDOW_CLOSED),
      );
    }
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
    const resolve = async () => {
      await this.act("conversation/resolve", { id });
      this.close();
    };
    const listed = hasOwnReason(conversation);
    const awaitsOrder = conversation.orders.some(({ status }) => status === "placed");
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
        listed &&
          conversation.handed_off &&
          button("", "Devolver ao assistente", release, { "data-focus": "release" }),
        listed &&
          !conversation.handed_off &&
          !(conversation.reason === "order" && awaitsOrder) &&
          button("", "Marcar como resolvida", resolve, { "data-focus": "resolve" }),
      ),
    ];
  }

  showQuote(quote) {
    this.quote.hidden = !quote;
    if (!quote) return;
    const title = `Produtos do último orçamento${quote.partial ? " (parcial)" : ""}: `;
    redraw(this.quote, h("summary", title, h("b", money(quote.total))), quoteTable(quote));
  }

  message(line, failures, closed) {
    const element = bubble(line);
    const failed = line.author !== "customer" && failures.find(({ ref }) => ref === line.ref);
    if (failed) {
      element.append(
        h("div.tools.resend", resendButton(failed, closed), h("span.small", failed.why)),
      );
    }
    return element;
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

function orderSummary({ ref, status, payable }) {
  return h(
    "span",
    orderLink(ref),
    " ",
    saleBadge(status),
    payable && [" ", h("b", money(payable))],
  );
}
