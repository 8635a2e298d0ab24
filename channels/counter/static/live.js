// The shop's state, kept current: the server says "something changed" and the page asks again.

import { get } from "./api.js";

const RECONNECT_MILLISECONDS = 2000;
const POLL_MILLISECONDS = 30000;

const listeners = [];
let asking = false;
let askAgain = false;

/** The latest /api/status, with `online` added. */
export const status = { online: true };

export function onStatus(listener) {
  listeners.push(listener);
}

/** One request at a time: a burst of changes costs two, and no answer can overtake another. */
export async function refresh() {
  askAgain = true;
  if (asking) return;
  asking = true;
  while (askAgain) {
    askAgain = false;
    const fresh = await get("status").catch(() => null);
    Object.assign(status, fresh, { online: fresh !== null });
    for (const listener of listeners) queueMicrotask(() => listener(status));
  }
  asking = false;
}

export function goLive() {
  connect();
  setInterval(refresh, POLL_MILLISECONDS);
}

function connect() {
  const socket = new WebSocket(new URL("api/events", location).href.replace("http", "ws"));
  socket.onmessage = refresh;
  socket.onclose = () => {
    refresh();
    setTimeout(connect, RECONNECT_MILLISECONDS);
  };
}
