// A phone's Back closes the open dialog, or the pane that covers a list, before it leaves the page.

/** Returns what closes the topmost layer. A pane's own back button shows only when it covers. */
function closer() {
  const dialog = document.querySelector("dialog[open]");
  if (dialog) return () => dialog.close();
  const back = [...document.querySelectorAll("button.back")].find((each) => each.offsetParent);
  return back && (() => back.click());
}

export function closeLayersOnBack() {
  let isLeaving = false; // history.back() takes a moment, in which another layer may open
  let covered = null; // the address at which a layer is open

  function follow() {
    if (isLeaving) return;
    const isOpen = Boolean(closer());
    covered = isOpen ? location.hash : null;
    if (isOpen && !history.state?.layer) history.pushState({ layer: true }, "");
    else if (!isOpen && history.state?.layer) {
      isLeaving = true;
      history.back();
    }
  }

  const changes = { subtree: true, childList: true, attributeFilter: ["open", "class", "hidden"] };
  new MutationObserver(follow).observe(document.body, changes);
  addEventListener("popstate", () => {
    const isBack = !isLeaving && covered === location.hash;
    if (isLeaving) {
      isLeaving = false;
      follow();
    }
    if (isBack) closer()?.();
  });
}
