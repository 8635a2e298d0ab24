import { post } from "../api.js";
import { closeDialogs, fill, h, onSubmit } from "../dom.js";
import { field, notice, working } from "../parts.js";

let pending = null;

/** Covers the page until the clerk is in. Asking again meanwhile gives the same promise. */
export function logIn(shop, covered) {
  pending ??= new Promise((admitted) => {
    const name = h("input", {
      autocomplete: "username",
      autocapitalize: "none",
      maxlength: 40,
      placeholder: "Em branco, se a senha é geral",
    });
    const password = h("input", {
      type: "password",
      autocomplete: "current-password",
      required: true,
    });
    const problem = h("div");

    async function enter() {
      const clerk = await post("login", { name: name.value, password: password.value });
      screen.remove();
      covered.hidden = false;
      pending = null;
      admitted(clerk);
    }

    function refused(error) {
      fill(problem, notice("bad", error.message));
      password.select();
    }

    const submit = h("button.primary", { type: "submit" }, "Entrar");
    const form = h(
      "form.card",
      { onsubmit: onSubmit(() => working(submit, enter, refused)) },
      h("img", { src: "static/logo.svg", alt: "" }),
      h("div", h("h1", "Balcão"), h("p.muted", shop)),
      field("Seu nome", name),
      field("Senha", password),
      problem,
      submit,
    );
    const screen = h("main.login", form);
    closeDialogs();
    covered.hidden = true;
    covered.after(screen);
    name.focus();
  });
  return pending;
}
