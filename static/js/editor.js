// Draws a camera's set-up. The form's hidden field always holds what is on the stage.
import "./frames.js";
import { KINDS, edgesOf, isLine, isRest, newShape, titleOf } from "./shapes.js";
import { centre, handle, make, movable, put } from "./stage.js";

const form = document.getElementById("editor");
const stage = form.querySelector(".stage");
const [outlines, marks, list, details, undo] = ["outlines", "marks", "shapes", "details", "undo"].map((id) => document.getElementById(id));
const nameBox = document.getElementById("shape-name");
const past = [];
let shapes = JSON.parse(form.elements.shapes.value);
let chosen = null;
let placers = [];
let unsaved = "unsaved" in form.dataset;

const shown = () => shapes.filter((shape) => !shape.rejected);
const isDrawn = (shape) => !shape.learned && shape.confirmed !== false;

function remember() {
  past.push(JSON.stringify(shapes));
  unsaved = true;
}

function place() {
  for (const placer of placers) placer();
  form.elements.shapes.value = JSON.stringify(shapes);
  undo.disabled = !past.length;
}

function change(act, focus = ".handle.whole") {
  remember();
  act();
  draw();
  (marks.querySelector(focus) ?? undo).focus({ preventScroll: true });
}

function choose(shape) {
  if (chosen === shape) return;
  chosen = shape;
  drawMarks();
}

function drawOutline(shape) {
  const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
  path.addEventListener("pointerdown", () => choose(shape));
  if (isDrawn(shape)) {
    movable(stage, path, () => [shape.points, ...(shape.holes ?? [])].flat(), { begin: remember, moved: place });
  }
  outlines.append(path);
  return () => {
    path.setAttribute("d", [shape.points, ...(shape.holes ?? [])].map((ring) => `M${ring.join(" ")}Z`).join(""));
    path.setAttribute("class", `shape ${shape.kind}${isDrawn(shape) ? "" : " learned"}${shape === chosen ? " chosen" : ""}`);
  };
}

function mark(element, where) {
  marks.append(element);
  placers.push(() => put(element, where()));
  return element;
}

function drawHandles(shape) {
  const { points } = shape;
  const hooks = { begin: remember, moved: place };
  const whole = mark(handle("whole", `Move ${titleOf(shape)}`), () => centre(points));
  movable(stage, whole, () => [points, ...(shape.holes ?? [])].flat(), hooks);
  edgesOf(points).forEach((edge, index) => {
    const corner = mark(handle("corner", `${isLine(shape) ? "End" : "Corner"} ${index + 1}`), () => edge[0]);
    corner.dataset.index = index;
    movable(stage, corner, () => [edge[0]], hooks);
    if (isLine(shape)) return;
    const remove = () => points.length > 3 && change(() => points.splice(index, 1));
    corner.addEventListener("dblclick", remove);
    corner.addEventListener("keydown", ({ key }) => ["Delete", "Backspace"].includes(key) && remove());
    mark(handle("more", `Add a corner after corner ${index + 1}`), () => centre(edge)).addEventListener("click", () =>
      change(() => points.splice(index + 1, 0, centre(edge)), `[data-index="${index + 1}"]`));
  });
}

// The outlines stay while this runs, so that a touch which chose a shape can go on to drag it.
function drawMarks() {
  placers.length = shown().length;
  marks.replaceChildren();
  for (const shape of shown()) {
    if (shape === chosen && isDrawn(shape)) drawHandles(shape);
    else mark(make("span", { className: "tag", ariaHidden: "true" }, titleOf(shape)), () => centre(shape.points));
  }
  shown().forEach((shape, index) => { list.children[index].ariaPressed = shape === chosen; });
  details.hidden = !chosen;
  if (chosen) showDetails(chosen);
  place();
}

function showDetails(shape) {
  const applies = {
    name: isRest(shape) && isDrawn(shape),
    "confirm-rest": isRest(shape) && !isDrawn(shape),
    "confirm-walk": shape.kind === "walk" && !isDrawn(shape),
    remove: !shape.learned,
    reject: shape.learned,
  };
  for (const part of details.querySelectorAll("[data-part]")) part.hidden = !applies[part.dataset.part];
  details.querySelector("h2").textContent = titleOf(shape);
  details.querySelector("p").textContent = isDrawn(shape) ? KINDS[shape.kind].help : "Wardlight learned this from footage. Confirm it, and you can change its outline.";
  nameBox.value = shape.name ?? "";
}

function draw() {
  outlines.replaceChildren();
  // The chosen shape may lie under another, so it can always be reached from the list.
  placers = shown().map(drawOutline);
  list.replaceChildren(...shown().map((shape) => {
    const button = make("button", { type: "button", className: "small" }, make("span", { className: `swatch ${shape.kind}` }), titleOf(shape));
    button.addEventListener("click", () => {
      choose(shape);
      marks.querySelector(".handle")?.focus({ preventScroll: true });
    });
    return button;
  }));
  for (const button of form.querySelectorAll("[data-add]")) {
    const kind = button.dataset.add;
    button.disabled = Boolean(KINDS[kind].single) && shapes.some((shape) => shape.kind === kind);
  }
  drawMarks();
}

function confirmAs(kind) {
  // Drawn walking zones replace all the learned ones, so those are confirmed together.
  for (const shape of kind === "walk" ? shown().filter((one) => one.kind === kind) : [chosen]) {
    Object.assign(shape, { kind, name: "", confirmed: true, replaces: shape.learned ?? shape.replaces, learned: null });
  }
}

function remove() {
  if (chosen.learned || chosen.replaces) chosen.rejected = true;
  else shapes = shapes.filter((shape) => shape !== chosen);
  chosen = null;
}

form.addEventListener("click", ({ target }) => {
  const { add, confirm, part } = target.closest("button")?.dataset ?? {};
  if (add) change(() => shapes.push(chosen = newShape(add, shown())));
  else if (confirm) change(() => confirmAs(confirm));
  else if (part === "remove" || part === "reject") change(remove);
});
nameBox.addEventListener("focus", remember);
nameBox.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
nameBox.addEventListener("input", () => {
  chosen.name = nameBox.value;
  list.children[shown().indexOf(chosen)].lastChild.textContent = details.querySelector("h2").textContent = titleOf(chosen);
  place();
});
undo.addEventListener("click", () => {
  const index = shapes.indexOf(chosen);
  const count = shapes.length;
  shapes = JSON.parse(past.pop());
  chosen = shapes.length === count && !shapes[index]?.rejected ? shapes[index] : null;
  draw();
});
form.addEventListener("submit", () => { unsaved = false; });
// Once an idle page has been cleared there is nothing left to keep.
addEventListener("beforeunload", (event) => unsaved && form.isConnected && event.preventDefault());
draw();
