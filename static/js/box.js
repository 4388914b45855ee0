// Drags a box round an object on a frame.
import { goTo } from "./frames.js";
import { centre, follow, handle, movable, placeOf, put } from "./stage.js";

const form = document.getElementById("cropper");
const stage = form.querySelector(".stage");
const outline = document.getElementById("box");
const cornersOf = ([left, top, right, bottom]) => [[left, top], [right, bottom]];
let corners = cornersOf(JSON.parse(form.elements.box.value));

const handles = [
  [handle("whole small", "Move the box"), () => corners],
  [handle("corner small", "First corner of the box"), () => [corners[0]]],
  [handle("corner small", "Second corner of the box"), () => [corners[1]]],
];

function place() {
  const [left, right] = corners.map(([x]) => x).sort((a, b) => a - b);
  const [top, bottom] = corners.map(([, y]) => y).sort((a, b) => a - b);
  outline.setAttribute("d", `M${left},${top}H${right}V${bottom}H${left}Z`);
  for (const [element, pointsOf] of handles) put(element, centre(pointsOf()));
  form.elements.box.value = JSON.stringify([left, top, right, bottom]);
}

for (const [element, pointsOf] of handles) {
  stage.append(element);
  movable(stage, element, pointsOf, { moved: place });
}
stage.addEventListener("pointerdown", (press) => {
  const from = placeOf(stage, press);
  follow(stage, press, (to) => {
    corners = [from, to];
    place();
  });
});
for (const button of form.querySelectorAll("[data-box]")) {
  button.addEventListener("click", () => {
    corners = cornersOf(JSON.parse(button.dataset.box));
    goTo(Number(button.dataset.at));
    place();
  });
}
place();
