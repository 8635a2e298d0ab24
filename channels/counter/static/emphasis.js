import { h } from "./dom.js";

/** A whole line between asterisks is bold, as WhatsApp shows it. "*2,5 X 15* CM" is a name. */
export function emphasised(text) {
  return text.split(/^\*([^*\n]+)\*$/m).map((part, at) => (at % 2 ? h("b", part) : part));
}
