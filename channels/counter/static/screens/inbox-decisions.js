// What awaits a person's word in a conversation: held replies, proposals and failed messages.

import { post } from "../api.js";
import { fill, h } from "../dom.js";
import { money, number, readNumber } from "../format.js";
import { icon } from "../icons.js";
import { refresh } from "../live.js";
import { button, field, notice, toast } from "../parts.js";

const act = (path, body) => post(path, body).finally(refresh);

export function resendButton({ ref }, closed) {
  const resend = async () => {
    await act("conversation/resend", { id: ref });
    toast("A mensagem voltou para a fila de envio.");
  };
  const attributes = { disabled: closed, "data-focus": `resend:${ref}` };
  return button("", [icon("send"), "Reenviar"], resend, attributes);
}

/** Replies go out in the order written, so only the oldest has buttons. */
export function heldReply({ id, text, repriced }, isOldest, closed) {
  const words = h("p.words", text);
  if (!isOldest) return h("div.decision", h("h3.eyebrow", "Resposta seguinte, na espera"), words);
  const card = h("div.decision");
  const stale = repriced.length > 0;
  const warning =
    stale && notice("bad", `O preço mudou depois desta resposta: ${repriced.join("; ")}.`);
  const decide = (approved) => () => act("held", { id, approved });
  const draw = (title, body, ...buttons) =>
    fill(card, h("h3.eyebrow", title), warning, body, h("div.tools", buttons));

  function read() {
    return draw(
      "Resposta do assistente, ainda não enviada",
      words,
      button(".primary", [icon("check"), "Aprovar e enviar"], decide(true), {
        disabled: closed || stale,
      }),
      button("", "Editar", edit, { disabled: closed }),
      button("", "Descartar e assumir", decide(false)),
    );
  }

  function edit() {
    const box = h("textarea", { rows: 5, "aria-label": "Resposta editada" }, text);
    const send = () => act("held/edit", { id, text: box.value });
    draw(
      "Sai em seu nome, e não muda o orçamento",
      box,
      button(".primary", [icon("send"), "Enviar a minha versão"], send),
      button(".quiet", "Voltar", read),
    );
    box.focus();
  }

  return read();
}

export function proposal({ ref: id, text, details }, closed) {
  const inReais = Boolean(details.amount && !details.percent);
  const asked = details.percent ?? details.amount;
  const figure = h("input", { inputmode: "decimal", maxlength: 12, value: asked && number(asked) });
  const isDiscount = details.kind === "discount";
  const approve = () => {
    const size = readNumber(figure.value);
    if (isDiscount && !size) throw new Error("Informe de quanto é o desconto.");
    const granted = isDiscount && { [inReais ? "amount" : "percent"]: size };
    return act("proposal", { id, approved: true, ...granted });
  };
  return h(
    "div.decision",
    h("h3.eyebrow", "Proposta do cliente"),
    h("p.words", h("b", terms(details)), `\n“${text}”`),
    isDiscount && field(inReais ? "Conceder (R$)" : "Conceder (%)", figure),
    h(
      "div.tools",
      button(".primary", [icon("check"), "Aprovar"], approve, { disabled: closed }),
      button("", "Recusar", () => act("proposal", { id, approved: false }), { disabled: closed }),
      button(".quiet", "Dispensar sem responder", () => act("proposal/dismiss", { id })),
    ),
  );
}

function terms({ kind, percent, amount, total }) {
  const size = [percent && `${number(percent)}%`, amount && money(amount)]
    .filter(Boolean)
    .join(", ");
  const asked = kind === "delivery" ? "Entrega" : "Desconto";
  return `${asked}${size && ` de ${size}`}${total ? `, num orçamento de ${money(total)}` : ""}`;
}
