// Keeps the parts of a page that are marked data-live current, for as long as the server asks for that.
const SECONDS_AFTER_FAILURE = 10;
const SECONDS_WHILE_HIDDEN = 2;

function update(part, fresh) {
  if (!fresh || fresh.textContent === part.textContent) return;
  const focused = part.contains(document.activeElement) ? document.activeElement.textContent : null;
  part.replaceChildren(...fresh.childNodes);
  [...part.querySelectorAll("a, button, summary")].find((control) => control.textContent === focused)?.focus();
}

async function refresh() {
  if (document.hidden) return pollAfter(SECONDS_WHILE_HIDDEN);
  try {
    const response = await fetch(location.href);
    if (!response.ok) return pollAfter(SECONDS_AFTER_FAILURE);
    const html = await response.text();
    const page = new DOMParser().parseFromString(html.slice(html.indexOf("<main")), "text/html");
    document.querySelectorAll("[data-live]").forEach((part) => update(part, page.getElementById(part.id)));
    pollAfter(Number(page.querySelector("main").dataset.poll));
  } catch {
    pollAfter(SECONDS_AFTER_FAILURE); // The server may be starting again.
  }
}

function pollAfter(seconds) {
  if (seconds) setTimeout(refresh, 1000 * seconds);
}

pollAfter(Number(document.querySelector("main").dataset.poll));
