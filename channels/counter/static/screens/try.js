import { post } from "../api.js";
import { newConversation } from "../demo.js";
import { fill, h, onSubmit, submitOnEnter } from "../dom.js";
import { icon } from "../icons.js";
import { FAULTS, OUTCOMES, TOOLS } from "../labels.js";
import { status } from "../live.js";
import { bubble, productItem } from "../offer-parts.js";
import { badge, button, empty, heading, notice, working } from "../parts.js";
import { replyBubble } from "./try-reply.js";

const ROWS_SHOWN = 8;
const EXAMPLES = ["Que horas vocês abrem?", "Quero falar com um vendedor"];

export function tryScreen() {
  let conversation;
  const log = h("div.turns", { role: "log", "aria-label": "Conversa de teste", tabindex: 0 });
  const text = h("textarea", {
    rows: 1,
    required: true,
    maxlength: 4096,
    "aria-label": "Mensagem do cliente",
    placeholder: "Mensagem",
    onkeydown: submitOnEnter,
  });
  const send = h("button.primary", { type: "submit" }, icon("send"), "Enviar");
  const element = h(
    "section.try",
    heading(
      "Testar",
      "Converse como um cliente. Nada daqui vai para o WhatsApp nem conta nos relatórios.",
      button("", [icon("plus"), "Nova conversa"], restart),
    ),
    h("div.card.chat", log, h("form.composer", { onsubmit: onSubmit(() => say()) }, text, send)),
  );

  function restart() {
    conversation = newConversation();
    fill(log, invitation(say));
    text.focus();
  }

  function addTurn(...content) {
    const turn = h("div.turn", content);
    log.querySelector(".empty")?.remove();
    log.append(turn);
    log.scrollTop = log.scrollHeight;
    return turn;
  }

  async function say(tapped) {
    const message = (tapped ?? text.value).trim();
    if (!message) return;
    await working(send, async () => {
      if (!tapped) text.value = "";
      text.focus();
      const asked = bubble({ author: "customer", text: message }, true);
      const turn = addTurn(h("div.messages", asked, h("p.small", "Escrevendo…")));
      try {
        const reply = await post("try", { conversation, text: message });
        fill(turn, h("div.messages", asked, answer(reply)), evidence(reply));
      } catch (error) {
        fill(turn, h("div.messages", asked, notice("bad", error.message)));
        text.value ||= message;
      }
      log.scrollTop += turn.getBoundingClientRect().top - log.getBoundingClientRect().top;
    });
  }

  function answer(turn) {
    const over = turn.outcome === "handoff" && handedOver(restart);
    const taps = turn.choices.map(({ label, says }) => button(".chip", label, () => say(says)));
    return [turn.reply ? replyBubble(turn) : null, h("div.chips", taps), over];
  }

  restart();
  return { element, enter: () => text.focus() };
}

function invitation(say) {
  const products = (status.catalog?.common ?? []).slice(0, 2).map((noun) => `Tem ${noun}?`);
  return empty(
    "chat",
    "Pergunte o que um cliente perguntaria",
    h("p", "Ao lado de cada resposta aparecem os produtos consultados e a conferência do texto."),
    h(
      "div.chips",
      [...products, ...EXAMPLES].map((example) => button(".chip", example, () => say(example))),
    ),
  );
}

function handedOver(restart) {
  const text = "Aqui a conversa passaria para a equipe. Como é um teste, ninguém foi chamado. ";
  return notice("plain", text, button(".link", "Começar outra", restart));
}

function evidence({ reply, outcome, tools, rows, suggested, verdict, blocked }) {
  if (!reply) return null;
  const item = (row) => productItem(row, suggested.includes(row.sku) && badge("warn", "parecido"));
  const rest = rows.slice(ROWS_SHOWN);
  const faults = [...verdict.violations, ...blocked].map(({ kind, text }) =>
    h("li", `${FAULTS[kind] ?? "Afirmação"} sem respaldo: “${text}”`),
  );
  const used = tools.map((tool) => TOOLS[tool] ?? tool).join(", ");
  return h(
    "div.stack.evidence",
    { role: "group", "aria-label": "Base da resposta" },
    h(
      "div.tools",
      verdict.ok
        ? badge("good", "Conferida: tudo tem respaldo")
        : badge("bad", "Barrada na conferência"),
      badge("plain", OUTCOMES[outcome] ?? outcome),
    ),
    faults.length > 0 && notice("warn", "Um rascunho foi barrado e não saiu:", h("ul", faults)),
    h("p.small", used ? `Usou: ${used}` : "Não precisou consultar nada."),
    rows.length > 0 && h("ul.items", rows.slice(0, ROWS_SHOWN).map(item)),
    rest.length > 0 &&
      h("details", h("summary", `Mais ${rest.length}`), h("ul.items", rest.map(item))),
  );
}
