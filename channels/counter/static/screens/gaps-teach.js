// Teaching a synonym: it can be saved only after the server has shown what it will find.

import { Loader, post } from "../api.js";
import { fill, h, onSubmit } from "../dom.js";
import { counted } from "../format.js";
import { productItem } from "../offer-parts.js";
import { button, field, notice, toast, working } from "../parts.js";

const TYPING_PAUSE_MILLISECONDS = 250;
const ROWS_SHOWN = 5;

export function teachDialog(taught) {
  const side = (placeholder) =>
    h("input", {
      required: true,
      maxlength: 200,
      autocomplete: "off",
      placeholder,
      oninput: changed,
    });
  const said = side("ex.: rabicho");
  const means = side("ex.: engate flexível");
  const preview = h("div.stack.preview", { "aria-live": "polite" });
  const save = h("button.primary", { type: "submit" }, "Ensinar");
  const refused = (error) => fill(preview, notice("bad", error.message));
  const loader = new Loader(preview, refused);
  const pair = () => ({ said: said.value, means: means.value });
  let timer;

  function changed() {
    save.disabled = true;
    loader.cancel();
    clearTimeout(timer);
    if (!said.value.trim() || !means.value.trim()) {
      return fill(
        preview,
        h("p.small", "Preencha os dois lados para ver o que a busca vai achar."),
      );
    }
    const ask = (signal) => post("synonyms/preview", pair(), signal);
    timer = setTimeout(() => loader.load(ask, show), TYPING_PAUSE_MILLISECONDS);
  }

  function show({ query, total, hits, before, replaces, size_left_out: sizeLeftOut }) {
    save.disabled = false;
    const today =
      before.total > 0 &&
      `${counted(before.total, "produto", "produtos")}, como ${before.hits[0].name}`;
    fill(
      preview,
      sizeLeftOut &&
        notice(
          "plain",
          `Vou ensinar só “${query}”: a medida continua sendo a que o cliente disser.`,
        ),
      replaces.length > 0
        ? notice(
            "warn",
            `Hoje “${query}” quer dizer “${replaces.join("”, “")}”. Isso será substituído.`,
          )
        : today &&
            notice("warn", `Atenção: “${query}” já encontra ${today}. Ensinar muda essa busca.`),
      notice("good", `“${query}” vai encontrar ${counted(total, "produto", "produtos")}.`),
      h(
        "ul.items",
        hits.slice(0, ROWS_SHOWN).map((product) => productItem(product)),
      ),
    );
  }

  async function teach() {
    const { query } = await post("synonyms", pair());
    element.close();
    toast(`Pronto: a busca e o assistente já entendem “${query}”.`);
    taught();
  }

  const element = h(
    "dialog.card.teach",
    { "aria-label": "Ensinar um sinônimo" },
    h(
      "form.stack",
      { onsubmit: onSubmit(() => working(save, teach, refused)) },
      h("h2", "Ensinar um sinônimo"),
      h("div.sides", field("O cliente diz", said), field("No catálogo está como", means)),
      preview,
      h(
        "div.tools",
        button(".quiet", "Cancelar", () => element.close()),
        save,
      ),
    ),
  );

  function open(subject) {
    said.value = subject;
    means.value = "";
    changed();
    element.showModal();
    (subject ? means : said).focus();
  }

  return { element, open };
}
