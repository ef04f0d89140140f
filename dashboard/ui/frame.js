// What Streamlit cannot do from the server. It may run this again, and one set of listeners serves every page.
window.fabricscopeFrame ??= (() => {
  const app = document.querySelector("[data-testid=stApp]");
  const FIELD = "textarea, input:is([type=text], [type=number]):not([role=combobox])";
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

  document.addEventListener("input", ({ target }) => {
    isTyping = target.matches(FIELD);
    if (target.matches(".st-key-sql textarea")) keepInAddress(target.value);
  });
  document.addEventListener("focusout", awaitDelivery, true);
  document.addEventListener(
    "keydown",
    ({ key, target, ctrlKey, metaKey }) => {
      if (key === "Enter" && (target.matches("input") || ctrlKey || metaKey)) awaitDelivery();
    },
    true,
  );
  document.addEventListener("click", async (event) => {
    const link = event.target.closest("a[href^='/']:not([target], [download])");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    // Not every browser takes the cursor out of a field for a click on a link.
    if (isTyping) document.activeElement.blur();
    const follow = wayToFollow(link);
    if (!follow) return;
    event.preventDefault();
    await delivery;
    follow();
  });
  return true;
})();
