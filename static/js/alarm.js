// Keeps the open alerts, and on the board the rooms, up to date. Silence must mean that all is well.
import { isAudible, keepSounding, play } from "./siren.js";

const byId = (id) => document.getElementById(id);
const alarm = byId("alarm");
const list = byId("open-alerts");
const rooms = byId("board");
const title = document.title;

const PATIENCE_MS = 30_000;
const TIMEOUT_MS = 8000;
const HUSH_MS = 300_000;
const SETTLE_MS = 700;

let contact = { at: performance.now(), clock: new Date() };
let failing = false;
let signedOut = false;
let hushedUntil = 0;

function ask(address, options = {}) {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  return fetch(address, { redirect: "manual", cache: "no-store", signal, ...options });
}

// Keeps an element filled from an address. Returns a function that refreshes it if that is due.
function follow(element, address, everyMs, afterwards) {
  let [askedAt, asked, shown, html] = [element.children.length ? performance.now() : -Infinity, 0, 0];
  return async (atOnce = false) => {
    if (!atOnce && performance.now() - askedAt < everyMs) return;
    askedAt = performance.now();
    const turn = ++asked;
    const response = await ask(address).catch(() => null);
    const text = response?.ok ? await response.text().catch(() => null) : null;
    if (turn < shown) return; // A later answer has overtaken it.
    shown = turn;
    const changed = text !== null && text !== html;
    if (changed) replace(element, (html = text));
    afterwards({ ok: text !== null, changed, refused: response?.type === "opaqueredirect" });
    show();
  };
}

function replace(element, html) {
  const focused = document.activeElement;
  const place = element.contains(focused) ? focusable(element).indexOf(focused) : -1;
  const opened = [...element.querySelectorAll("details[open][id]")].map(({ id }) => id);
  element.innerHTML = html;
  for (const id of opened) byId(id)?.setAttribute("open", "");
  // Only to the same control: a key press must never land on another room's button.
  const again = (each) => each.textContent === focused.textContent && each.href === focused.href;
  if (place >= 0) (byId(focused.id) ?? focusable(element).find(again))?.focus({ preventScroll: true });
}

const focusable = (element) => [...element.querySelectorAll("a, button, summary")];

const refreshRooms =
  rooms &&
  follow(rooms, rooms.dataset.source, 10_000, ({ ok }) => {
    byId("board-stale").hidden = ok;
  });

let firstAnswer = true;
const refreshAlerts = follow(list, alarm.dataset.source, rooms ? 1900 : 4900, (answer) => {
  const recovered = failing && answer.ok;
  [failing, signedOut] = [!answer.ok, answer.refused];
  if (answer.ok) contact = { at: performance.now(), clock: new Date() };
  if (recovered || (answer.changed && !firstAnswer)) refreshRooms?.(true);
  firstAnswer = false;
});

function show() {
  const lost = failing && !signedOut && performance.now() - contact.at >= PATIENCE_MS;
  // Being signed out of an ordinary page is no emergency.
  const trouble = lost || (signedOut && rooms) || list.querySelector("[data-trouble]");
  if (!trouble) hushedUntil = 0;
  const troubleSounds = trouble && rooms && performance.now() >= hushedUntil;
  const sounds = (name) => list.querySelector(`[data-sound=${name}]`) && name;
  const tune = sounds("urgent") || (troubleSounds && "trouble") || sounds("routine") || null;

  const since = contact.clock.toLocaleTimeString("en-GB", { timeStyle: "short", timeZone: alarm.dataset.zone });
  const time = byId("no-contact").querySelector("time");
  if (time.textContent !== since) time.textContent = since;
  byId("no-contact").hidden = !lost;
  byId("signed-out").hidden = !signedOut;
  byId("hush").hidden = !troubleSounds;
  byId("sound-off").hidden = !(rooms || tune) || isAudible();
  if (rooms) byId("sound-on").hidden = !isAudible();
  alarm.dataset.sounding = tune ?? "";
  document.title = tune ? `(!) ${title}` : title;
  keepSounding(tune);
}

// Answered in place: leaving the page would make the browser silence it again.
alarm.addEventListener("submit", async (event) => {
  event.preventDefault();
  // The list is about to move, and a double tap must not take the next room's alert.
  list.classList.add("settling");
  const response = await ask(event.submitter.formAction, {
    method: "POST",
    body: new FormData(event.target, event.submitter),
    headers: { "HX-Request": "true" },
  }).catch(() => null);
  byId("not-answered").hidden = response?.status === 204;
  refreshAlerts(true);
  setTimeout(() => list.classList.remove("settling"), SETTLE_MS);
});

byId("hush").addEventListener("click", () => {
  hushedUntil = performance.now() + HUSH_MS;
  show();
});
byId("sound-on")?.addEventListener("click", () => play("routine"));

function tick() {
  refreshAlerts();
  if (!document.hidden) refreshRooms?.();
  show();
}

function stayAwake() {
  if (!document.hidden) navigator.wakeLock?.request().catch(() => {});
}

if (rooms) {
  new Worker(alarm.dataset.ticker).addEventListener("message", tick);
  document.addEventListener("visibilitychange", stayAwake);
  stayAwake();
}
setInterval(tick, 1000);
tick();
