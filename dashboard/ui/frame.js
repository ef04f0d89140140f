// Two things that Streamlit cannot do from the server. One listener serves every page.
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
