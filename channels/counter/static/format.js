// Figures and dates as Brazilians write them. The server does every sum; prices arrive as text.

const DATE = { day: "2-digit", month: "2-digit", year: "numeric" };
const TIME = { hour: "2-digit", minute: "2-digit" };
const SPANS = [
  [86400, "dia", "dias"],
  [3600, "h", "h"],
  [60, "min", "min"],
];

/** "1234.5" → "1.234,5", with no rounding. */
export function number(value, leastDecimals = 0) {
  const [whole, fraction = ""] = String(value).split(".");
  const decimals = fraction.replace(/0+$/, "").padEnd(leastDecimals, "0");
  return whole.replace(/\B(?=(\d{3})+$)/g, ".") + (decimals && `,${decimals}`);
}

export function money(value) {
  return `R$\u00a0${number(value, 2)}`;
}

/** "1.200,5" → "1200.5". A dot is a decimal point only where it cannot group thousands. */
export function readNumber(typed) {
  const text = typed.trim();
  if (/^([1-9]\d{0,2}(\.\d{3})+|\d+)(,\d+)?$/.test(text)) {
    return text.replaceAll(".", "").replace(",", ".");
  }
  return /^\d+\.\d+$/.test(text) ? text : null;
}

export function counted(count, one, many) {
  return `${number(count)} ${count === 1 ? one : many}`;
}

/** The day as the shop wrote it, whatever this computer's time zone. */
export function day(iso) {
  return iso.slice(0, 10).split("-").reverse().join("/");
}

function date(iso) {
  return new Date(iso).toLocaleDateString("pt-BR", DATE);
}

export function moment(iso, { seconds = false } = {}) {
  const parts = seconds ? { ...TIME, second: "2-digit" } : TIME;
  return `${date(iso)} às ${new Date(iso).toLocaleTimeString("pt-BR", parts)}`;
}

export function shortMoment(iso) {
  const today = date(iso) === date(Date.now());
  return today ? new Date(iso).toLocaleTimeString("pt-BR", TIME) : moment(iso);
}

export function ago(iso) {
  const seconds = (Date.now() - new Date(iso)) / 1000;
  const span = SPANS.find(([length]) => seconds >= length);
  return span ? `há ${counted(Math.floor(seconds / span[0]), span[1], span[2])}` : "agora mesmo";
}

export function phone(text) {
  return text.replace(/^\+?55(\d\d)(\d{4,5})(\d{4})$/, "($1) $2-$3");
}
