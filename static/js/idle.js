// Tells the server when someone is at the page, and clears the page once nobody has been.
const ribbon = document.getElementById("idle");
const REPORT_EVERY_MS = 20_000;
const PATIENCE_MS = 4000;
let deadline = 0;
let reported = Date.now();
let touched = false;
let asking = false;

// Signing in again in another tab changes the token, and this tab must still take alerts.
const token = () => document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "";
addEventListener("htmx:configRequest", ({ detail }) => {
  detail.headers["X-CSRFToken"] = token();
  if (detail.formData.has("csrfmiddlewaretoken")) detail.formData.set("csrfmiddlewaretoken", token());
});
addEventListener("submit", ({ target }) => {
  if (target.elements.csrfmiddlewaretoken) target.elements.csrfmiddlewaretoken.value = token();
}, true);

function lock() {
  ribbon.hidden = false;
  if ("unattended" in ribbon.dataset) return;
  document.querySelector("main").replaceChildren();
  location.replace(`${ribbon.dataset.login}?next=${encodeURIComponent(location.pathname + location.search)}`);
}

async function ask(method) {
  asking = true;
  let seconds = 0;
  try {
    const options = { method, headers: { "X-CSRFToken": token() }, signal: AbortSignal.timeout(PATIENCE_MS) };
    const reply = await fetch(ribbon.dataset.session, options);
    if (!reply.redirected) ({ seconds } = await reply.json());
  } catch {
    // With no server, the time that it last gave stands.
    seconds = deadline ? Math.max(0, deadline - Date.now()) / 1000 : REPORT_EVERY_MS / 1000;
  }
  asking = false;
  deadline = Date.now() + (seconds * 1000 || REPORT_EVERY_MS);
  if (seconds) ribbon.hidden = true;
  else lock();
}

function tick() {
  if (asking) return;
  const overdue = Date.now() >= deadline;
  // Leaving the page would lose an upload, so one that is under way counts as use.
  const used = touched || document.querySelector("[data-uploading]");
  if (used && (Date.now() - reported > REPORT_EVERY_MS || deadline - Date.now() < PATIENCE_MS)) {
    touched = false;
    reported = Date.now();
    ask("POST");
  } else if (overdue) {
    ask("GET");
  }
}

for (const kind of ["pointerdown", "keydown", "wheel"]) {
  addEventListener(kind, () => { touched = true; }, { capture: true, passive: true });
}
document.addEventListener("visibilitychange", tick);
setInterval(tick, 1000);
