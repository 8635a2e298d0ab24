// Talks to the server. Every failure becomes an Error whose message a clerk can read.

const OFFLINE = "Sem resposta do servidor. Confira se o Balcão está ligado e tente de novo.";

export function get(path, query = {}, signal = null) {
  return request(`api/${path}?${new URLSearchParams(query)}`, { signal });
}

export function post(path, body = {}, signal = null) {
  const headers = { "Content-Type": "application/json" };
  return request(`api/${path}`, { method: "POST", headers, body: JSON.stringify(body), signal });
}

export function upload(path, query, file) {
  const headers = { "Content-Type": "application/octet-stream" };
  const url = `api/${path}/upload?${new URLSearchParams(query)}`;
  return request(url, { method: "POST", headers, body: file });
}

async function request(url, options) {
  let response, body;
  try {
    response = await fetch(url, options);
    body = await response.json();
  } catch {
    throw new Error(OFFLINE);
  }
  if (response.status === 401) dispatchEvent(new Event("loginneeded"));
  if (!response.ok) throw Object.assign(new Error(body?.error ?? OFFLINE), { fields: body?.fields });
  return body;
}

/** Loads into one region of the page. A newer load cancels the older, whose answer is dropped. */
export class Loader {
  #running = null;

  constructor(region, failed) {
    this.region = region;
    this.failed = failed;
  }

  async load(ask, show) {
    this.cancel();
    const { signal } = (this.#running = new AbortController());
    this.region.setAttribute("aria-busy", "true");
    const outcome = await ask(signal).then(
      (body) => () => show(body),
      (error) => () => this.failed(error, () => this.load(ask, show)),
    );
    if (signal.aborted) return;
    this.region.removeAttribute("aria-busy");
    outcome();
  }

  cancel() {
    this.#running?.abort();
    this.region.removeAttribute("aria-busy");
  }
}
