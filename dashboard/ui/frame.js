// What Streamlit cannot do from the server. It may run this again, and one set of listeners serves every page.
window.fabricscopeFrame ??= (() => {
  const app = document.querySelector("[data-testid=stApp]");
  const FIELD = "textarea, [role=spinbutton], input:is([type=text], [type=number]):not([role=combobox])";
  const OWN_LINK = "a[href^='/']:not([target], [download])";
  // Text that ends as it began is not sent, and starts no run.
  const LONGEST_WAIT_FOR_A_RUN_MS = 3000;
  let isTyping = false;
  let delivery = null;

  const endOfNextRun = () =>
    new Promise((resolve) => {
      const isRunning = () => app.dataset.testScriptState === "running";
      let hasStarted = false;
      const check = () => {
        hasStarted ||= isRunning();
        if (hasStarted && !isRunning()) {
          watcher.disconnect();
          resolve();
        }
      };
      const watcher = new MutationObserver(check);
      watcher.observe(app, { attributeFilter: ["data-test-script-state"] });
      setTimeout(() => {
        hasStarted = true;
        check();
      }, LONGEST_WAIT_FOR_A_RUN_MS);
    });

  // Streamlit sends a field's text when the cursor leaves it, and a change of page drops what is on its way.
  const awaitDelivery = () => {
    if (!isTyping) return;
    isTyping = false;
    const own = (delivery = endOfNextRun().then(() => {
      if (delivery === own) delivery = null;
    }));
  };

  // The server hears of a query only when the cursor leaves its box, which a reload does not wait for.
  const keepInAddress = (query) => {
    const address = new URL(location);
    address.searchParams.set("draft", query);
    // A server may refuse a longer address, and the page would then not load at all.
    if (address.href.length > 8000) address.searchParams.delete("draft");
    history.replaceState(history.state, "", address);
  };

  const openFromMenu = (pathname) => {
    // Looked up anew: what was just typed may have changed the choices that the link carries.
    const { href } = [...document.querySelectorAll(".fs-menu a")].find((link) => link.pathname === pathname);
    if (href !== location.href) history.pushState(null, "", href);
    // Streamlit follows the address as it does on Back, so the session and its drafts live on.
    dispatchEvent(new PopStateEvent("popstate"));
    // On a phone the sidebar covers the page that was just chosen.
    if (matchMedia("(max-width: 768px)").matches) {
      document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click();
    }
  };

  const wayToFollow = (link) => {
    if (link.closest(".fs-menu")) return () => openFromMenu(link.pathname);
    if (link.matches(".fs-back") && document.referrer.startsWith(location.origin) && history.length > 1) {
      return () => history.back();
    }
    return delivery && (() => location.assign(link.href));
  };

  const on = (kind, listener) => document.addEventListener(kind, listener, { capture: true });
  on("beforeinput", ({ target }) => {
    isTyping = target.matches(FIELD);
  });
  on("input", ({ target }) => {
    if (target.matches(".st-key-sql textarea")) keepInAddress(target.value);
  });
  on("focusout", ({ target, relatedTarget }) => {
    const isWithinADate = target.isContentEditable && relatedTarget?.isContentEditable;
    if (!isWithinADate) awaitDelivery();
  });
  on("keydown", ({ key, target, ctrlKey, metaKey }) => {
    if (key === "Enter" && (!target.matches("textarea") || ctrlKey || metaKey)) awaitDelivery();
  });
  on("mousedown", (event) => {
    // The field keeps the cursor until the click, or its run could redraw the link while the button is down.
    if (isTyping && event.target.closest(OWN_LINK)) event.preventDefault();
  });
  on("click", async (event) => {
    const link = event.target.closest(OWN_LINK);
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    if (isTyping) document.activeElement.blur();
    const follow = wayToFollow(link);
    if (!follow) return;
    event.preventDefault();
    await delivery;
    follow();
  });
  addEventListener("beforeunload", (event) => {
    if (document.querySelector("[data-unsaved=True]")) event.preventDefault();
  });
  return true;
})();
