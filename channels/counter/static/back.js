// A phone's Back closes the open dialog, and does not leave the page.

import { closeDialogs } from "./dom.js";

export function closeDialogsOnBack() {
  let isLeaving = false; // history.back() takes a moment, in which another dialog may open

  function follow() {
    if (isLeaving) return;
    const isOpen = document.querySelector("dialog[open]") !== null;
    if (isOpen && !history.state?.dialog) history.pushState({ dialog: true }, "");
    else if (!isOpen && history.state?.dialog) {
      isLeaving = true;
      history.back();
    }
  }

  new MutationObserver(follow).observe(document.body, { subtree: true, attributeFilter: ["open"] });
  addEventListener("popstate", () => {
    if (!isLeaving) closeDialogs();
    isLeaving = false;
    follow();
  });
}
