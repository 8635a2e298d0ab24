// Starts the page: the login if one is needed, then the shell around the screens.

import { get } from "./api.js";
import { fill } from "./dom.js";
import { goLive, refresh } from "./live.js";
import { failure } from "./parts.js";
import { logIn } from "./screens/login.js";
import { openShell } from "./shell.js";

const app = document.getElementById("app");

async function start() {
  const session = await get("session");
  const admit = async () => {
    const entered = await logIn(session.shop, app);
    // The screens that are open were built for the rights of whoever was here before.
    if (app.hasChildNodes() && entered.owner !== session.owner) location.reload();
    Object.assign(session, entered, { login_required: true });
    await refresh();
  };
  await (session.admitted ? refresh() : admit());
  // A session that ends covers the page and leaves it as it is, so no typed work is lost.
  addEventListener("loginneeded", admit);
  openShell(app, session);
  goLive();
}

start().catch((error) =>
  fill(
    app,
    failure(error, () => location.reload()),
  ),
);
