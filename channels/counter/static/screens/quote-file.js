// A spreadsheet, PDF or photo fills the paste box: chosen, dropped on it, or pasted into it.

import { upload } from "../api.js";
import { fill, h } from "../dom.js";
import { button, notice, working } from "../parts.js";

/** Returns the button and its hidden input. What there is to say goes in `remarks`. */
export function listFile(box, remarks) {
  const input = h("input", {
    type: "file",
    hidden: true,
    "aria-label": "Arquivo com a lista",
    onchange: () => take(input.files[0]),
  });
  const choose = button("", "Abrir arquivo ou foto", () => input.click());

  async function read(file) {
    fill(remarks, notice("plain", `Lendo ${file.name}…`));
    const { lines, doubtful } = await upload("quote", {}, file);
    box.value = [box.value.trim(), ...lines].filter(Boolean).join("\n");
    const unsure = doubtful.map((line) => h("div", `• ${line}`));
    fill(
      remarks,
      unsure.length
        ? notice("warn", "Não li estas linhas com certeza. Confira no arquivo e digite:", unsure)
        : notice("plain", "Confira com o arquivo e clique em Ler a lista."),
    );
    box.focus();
  }

  function take(file) {
    const refused = (error) => fill(remarks, notice("bad", error.message));
    if (file) working(choose, () => read(file), refused).then(() => (input.value = ""));
  }

  function carried(event, data) {
    // Cells copied from a spreadsheet come as text and as a picture, and the text is exact.
    if (!data.files.length || (event.type === "paste" && data.getData("text/plain"))) return;
    event.preventDefault();
    take(data.files[0]);
  }

  box.addEventListener("drop", (event) => carried(event, event.dataTransfer));
  box.addEventListener("paste", (event) => carried(event, event.clipboardData));
  return [choose, input];
}
