// On the demo shop, made-up customers write to the real assistant, to fill the empty screens.

import { post } from "./api.js";
import { refresh, status } from "./live.js";
import { button } from "./parts.js";

const VISITS = [
  ["bom dia, tem cimento?", "quero falar com um vendedor"],
  ["20 sacos de cimento cp2 50kg votoran\n10 joelho 90 soldável 25mm tigre", "faz 3% de desconto?"],
  ["tem piscina de fibra?"],
  ["vocês têm piscina de fibra?"],
  ["tem painel solar?"],
  ["quem ganhou o jogo ontem?"],
  ["vocês fazem instalação?"],
];

export function newConversation() {
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
}

export function simulateButton() {
  return status.demo && button("", "Simular alguns clientes", simulate);
}

async function simulate() {
  for (const visit of VISITS) {
    const conversation = newConversation();
    for (const text of visit) await post("simulate", { conversation, text });
  }
  refresh();
}
