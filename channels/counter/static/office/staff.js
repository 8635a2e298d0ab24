// Who may enter the page, and who may change its settings.

import { get, post } from "../api.js";
import { fill, h, onSubmit } from "../dom.js";
import { icon } from "../icons.js";
import { badge, button, loaderFor, notice, toast, working } from "../parts.js";
import { labelled, markFaults } from "./controls.js";
import { author, paneHeading } from "./shared.js";

const ROLES = { clerk: "Balconista", owner: "Dono" };
const SHARED =
  "Quem instalou o Balcão definiu uma senha geral. Ela entra como dono, com qualquer outro nome.";

export function staffPane(session) {
  const region = h("div.stack");
  const loader = loaderFor(region);
  const load = () => loader.load((signal) => get("staff", {}, signal), draw);

  function draw({ members, shared }) {
    const isFirst = !members.length && !shared;
    const add = [icon("plus"), isFirst ? "Criar a minha senha" : "Adicionar pessoa"];
    const blank = { name: "", role: isFirst ? "owner" : "clerk", is_you: isFirst };
    fill(
      region,
      isFirst && notice("warn", "Ainda não há senha: quem usa este computador entra como dono."),
      shared && notice("plain", SHARED),
      members.length > 0 && h("ul.card.people", members.map(person)),
      !session.demo &&
        h(
          "div",
          button(".primary", add, () => edit(blank, true)),
        ),
    );
  }

  function person(member) {
    const name = author(member.name);
    return h(
      "li",
      h("span.initial", { "aria-hidden": "true" }, name[0]),
      h("span.person", h("b", name), member.is_you && h("span.muted", " (você)")),
      badge(member.role === "owner" ? "good" : "plain", ROLES[member.role]),
      button(".link", "Alterar", () => edit(member, false), { "aria-label": `Alterar ${name}` }),
    );
  }

  function edit(member, isNew) {
    const options = Object.entries(ROLES).map(([role, text]) =>
      h("option", { value: role, selected: role === member.role }, text),
    );
    const fields = {
      name: labelled({ label: "Nome" }, h("input", { required: true, value: member.name })),
      password: labelled(
        {
          label: isNew ? "Senha" : "Nova senha",
          hint: `Pelo menos 8 caracteres.${isNew ? "" : " Em branco, continua a mesma."}`,
        },
        h("input", { type: "password", autocomplete: "new-password" }),
      ),
      role: labelled({ label: "Acesso" }, h("select", { disabled: member.is_you }, options)),
    };
    const spots = Object.entries(fields).flatMap(([key, each]) => each.spots(key));
    const problem = h("div");
    const submit = h("button.primary", { type: "submit" }, "Salvar");

    async function send(path, body, done) {
      await post(path, body);
      dialog.close();
      if (!session.login_required) return location.reload();
      toast(done);
      load();
    }

    const typed = () => Object.fromEntries(Object.entries(fields).map(([k, f]) => [k, f.value()]));
    const save = () => send("staff", { ...typed(), is_new: isNew }, "Salvo. Já está valendo.");
    const remove = () => send("staff/remove", { name: member.name }, "Acesso removido.");
    const refused = (error) => {
      markFaults(spots, error.fields);
      fill(problem, !error.fields && notice("bad", error.message));
    };
    const title = isNew ? "Novo acesso" : author(member.name);
    const dialog = h(
      "dialog.card.member",
      { "aria-label": title, onclose: () => dialog.remove() },
      h(
        "form.stack",
        { onsubmit: onSubmit(() => working(submit, save, refused)) },
        h("h2", title),
        isNew && fields.name.element,
        fields.password.element,
        fields.role.element,
        problem,
        h(
          "div.tools",
          !isNew && !member.is_you && button(".quiet.apart", "Tirar o acesso", remove),
          button(".quiet", "Cancelar", () => dialog.close()),
          submit,
        ),
      ),
    );
    document.body.append(dialog);
    dialog.showModal();
  }

  const purpose = "Balconistas usam a página no dia a dia. Só donos veem e mudam os ajustes.";
  return { element: h("div.stack", paneHeading("Equipe", purpose), region), enter: load };
}
