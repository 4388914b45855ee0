// The care pages' keys and panels. A key works the control that names it in `data-key`: in the
// row that has the focus, or else outside every row.
const TYPING = "textarea, select, input:not([type=radio], [type=checkbox])";
const PLACE = "care-row";
const rows = () => [...document.querySelectorAll("[data-row]:not(details:not([open]) *)")];
const panelOf = (button) => document.getElementById(button.getAttribute("aria-controls"));

function show(button, open) {
  button.setAttribute("aria-expanded", open);
  panelOf(button).hidden = !open;
}

function toggle(button, open) {
  for (const other of button.parentElement.querySelectorAll("[aria-controls]")) show(other, false);
  show(button, open);
  const panel = panelOf(button);
  if (open) (panel.querySelector(":checked") ?? panel.querySelector("input:not([type=hidden])")).focus();
  else button.focus();
}

function controlFor(key, row) {
  const named = [...document.querySelectorAll("[data-key]")].filter(
    (control) => control.dataset.key === key && !control.closest("[hidden]"),
  );
  const within = (scope) => named.find((control) => control.closest("[data-row]") === scope);
  return within(row) ?? within(null);
}

addEventListener("click", ({ target }) => {
  const button = target.closest("main :is(.corrections, .due) button[aria-controls]");
  if (button) toggle(button, panelOf(button).hidden);
  if (target.closest("[data-print]")) print();
});

addEventListener("keydown", (event) => {
  const { key, target } = event;
  const row = target.closest("[data-row]");
  if (key === "Escape") {
    const open = target.closest(".corrections, .due")?.querySelector("[aria-expanded=true]");
    return open ? toggle(open, false) : row?.focus();
  }
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches(TYPING)) return;
  if (key === "j" || key === "k") {
    const all = rows();
    return all[row ? all.indexOf(row) + (key === "j" ? 1 : -1) : 0]?.focus();
  }
  const control = event.repeat ? null : controlFor(key, row);
  if (!control) return;
  event.preventDefault();
  if (control.matches("input")) return control.focus();
  if (control.matches("[aria-controls]")) return toggle(control, true);
  if (row && control.matches("button")) {
    sessionStorage.setItem(PLACE, JSON.stringify([row.id, rows().indexOf(row)]));
  }
  control.click();
});

function revealTarget() {
  const target = document.getElementById(location.hash.slice(1));
  target?.closest("details")?.setAttribute("open", "");
  target?.scrollIntoView({ block: "center" });
}
addEventListener("hashchange", revealTarget);
revealTarget();

// After a decision by key, carry on from the next row, even if the decided one has moved or gone.
const [id, place] = JSON.parse(sessionStorage.getItem(PLACE)) ?? [];
sessionStorage.removeItem(PLACE);
if (id) {
  const all = rows();
  const next = all[place + (all[place]?.id === id)] ?? all.at(-1);
  addEventListener("pageshow", () => setTimeout(() => next?.focus()));
}
