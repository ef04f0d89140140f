// What Streamlit cannot do from the server. One listener of each kind serves every page.
window.fabricscopeClicks ??= (event) => {
  if (event.target.closest("a.fs-back") && document.referrer.startsWith(location.origin) && history.length > 1) {
    event.preventDefault();
    history.back();
  }
  // On a phone the sidebar covers the page that was just chosen.
  if (event.target.closest(".st-key-pages a") && matchMedia("(max-width: 768px)").matches) {
    document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click();
  }
};
document.addEventListener("click", window.fabricscopeClicks);

// The server hears of a query only when the cursor leaves its box, which a reload does not wait for.
window.fabricscopeTyping ??= (event) => {
  if (event.target.matches(".st-key-sql textarea")) {
    const address = new URL(location);
    address.searchParams.set("draft", event.target.value);
    // A server may refuse a longer address, and the page would then not load at all.
    if (address.href.length > 8000) address.searchParams.delete("draft");
    history.replaceState(history.state, "", address);
  }
};
document.addEventListener("input", window.fabricscopeTyping);
