// Builds elements. Strings only ever become text nodes, so no one's words can become markup.

/** h("p.note.warn", {title: "…", onclick}, "text", child). The attributes are optional. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (isPresent(value)) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

/** Replaces the children, skipping null and false, so that `condition && child` works. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(isPresent));
  return element;
}

/** Like fill, but the focus returns to the element with the same `data-focus`. */
export function refill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.focus;
  fill(element, children);
  if (key) element.querySelector(`[data-focus="${CSS.escape(key)}"]`)?.focus();
}

/** Like refill, but leaves equal content alone, so a live update never swallows a click. */
export function redraw(element, ...children) {
  const fresh = fill(element.cloneNode(), children);
  if (!fresh.isEqualNode(element)) refill(element, [...fresh.childNodes]);
}

export function onSubmit(action) {
  return (event) => {
    event.preventDefault();
    action();
  };
}

/** Enter sends and Shift+Enter breaks the line, as in WhatsApp. */
export function submitOnEnter(event) {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  event.target.form.querySelector("[type=submit]").click();
}

/** A modal dialog that is merely hidden would leave the whole page inert. */
export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
}

function isPresent(value) {
  return value !== null && value !== undefined && value !== false;
}
