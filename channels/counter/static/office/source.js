// Choosing where the products come from: a file, a link or Bling.

import { get, post, upload } from "../api.js";
import { fill, h, onSubmit } from "../dom.js";
import { icon } from "../icons.js";
import { button, notice, working } from "../parts.js";
import { blingForm, blingReading, returnedFromBling } from "./source-bling.js";
import { columnsStep } from "./source-columns.js";
import { labelled } from "./controls.js";

const LARGEST_FILE = 100e6;

/** `use(draft)` gets the id of what was chosen, and `at(step)` hears "choose" or "review". */
export function sourcePicker({ action, use, at = () => {} }) {
  const element = h("div.stack");
  const problem = h("div");
  const refused = (error) => fill(problem, notice("bad", error.message));

  function show(step, ...content) {
    fill(problem);
    fill(element, problem, content);
    at(step);
  }

  const steps = { action, use, refused, back: choose };
  const review = (draft) => show("review", columnsStep(draft, steps));
  const follow = (draft) => show("review", blingReading(draft, steps));

  function choose() {
    const other = (symbol, title, text, open) =>
      button(
        ".way",
        [h("span.emblem", icon(symbol)), h("span", h("b", title), h("span.small", text))],
        open,
      );
    show(
      "choose",
      dropZone(),
      h(
        "div.ways",
        other("box", "Uso o Bling", "Preços e estoque se atualizam sozinhos.", () =>
          show("choose", blingForm(steps)),
        ),
        other("link", "Tenho um link", "Uma planilha do Google ou um arquivo na internet.", link),
      ),
    );
  }

  function dropZone() {
    const title = h("b", "Arraste para cá a lista de produtos");
    const input = h("input.unseen", {
      type: "file",
      "aria-label": "Arquivo de produtos",
      onchange: () => send(input.files[0]),
    });
    const over = (is) => (event) => {
      event.preventDefault();
      zone.classList.toggle("over", is);
      if (event.type === "drop") send(event.dataTransfer.files[0]);
    };
    const zone = h(
      "label.drop",
      { ondragover: over(true), ondragleave: over(false), ondrop: over(false) },
      input,
      h("span.emblem", icon("upload")),
      title,
      h("span.muted", "A que o seu sistema exporta, do jeito que sai: Excel, CSV ou ODS."),
      h("span.button", "Escolher o arquivo"),
    );

    async function read(file) {
      if (file.size > LARGEST_FILE) throw new Error("O arquivo passa de 100 MB.");
      fill(title, `Lendo ${file.name}…`);
      review(await upload("source", { name: file.name, modified: file.lastModified / 1000 }, file));
    }

    function send(file) {
      const failed = (error) => {
        choose();
        refused(error);
      };
      if (file) working(zone, () => read(file), failed);
    }

    return zone;
  }

  function link() {
    const hint =
      "No Google Planilhas: Arquivo › Compartilhar › Publicar na Web. Precisa abrir sem senha.";
    const input = h("input", { required: true, inputmode: "url", placeholder: "https://" });
    const submit = h("button.primary", { type: "submit" }, "Buscar a planilha");
    const read = async () => review(await post("source/address", { address: input.value }));
    show(
      "choose",
      h(
        "form.card.form-card",
        { onsubmit: onSubmit(() => working(submit, read, refused)) },
        labelled({ label: "Link da planilha", hint }, input).element,
        h("div.step-tools", button(".quiet", "Voltar", choose), submit),
      ),
    );
    input.focus();
  }

  /** A reading of Bling takes long and goes on in the server, so the page picks it up again. */
  async function start() {
    choose();
    try {
      const draft = (await returnedFromBling()) ?? (await get("source")).bling;
      if (draft?.connected) follow(draft);
    } catch (error) {
      refused(error);
    }
  }

  return { element, start };
}
