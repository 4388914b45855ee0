// Points on a picture that move by mouse, touch or arrow keys. Places are fractions of its size.
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const clamp = (value, least, most) => Math.min(most, Math.max(least, value));

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function put(element, [x, y]) {
  element.style.left = `${x * 100}%`;
  element.style.top = `${y * 100}%`;
}

export function placeOf(stage, { clientX, clientY }) {
  const { left, top, width, height } = stage.getBoundingClientRect();
  return [clamp((clientX - left) / width, 0, 1), clamp((clientY - top) / height, 0, 1)];
}

export function centre(points) {
  return [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
}

// Moves the points together, as far as the picture's edges allow.
export function shift(points, by) {
  for (const axis of [0, 1]) {
    const values = points.map((point) => point[axis]);
    const step = clamp(by[axis], -Math.min(...values), 1 - Math.max(...values));
    for (const point of points) point[axis] = Math.round((point[axis] + step) * 1e4) / 1e4;
  }
}

// Calls `move` with each place of the pointer until it is lifted.
export function follow(stage, press, move) {
  const lifted = new AbortController();
  const listen = (kind, act) =>
    addEventListener(kind, (event) => event.pointerId === press.pointerId && act(event), { signal: lifted.signal });
  listen("pointermove", (event) => move(placeOf(stage, event)));
  listen("pointerup", () => lifted.abort());
  listen("pointercancel", () => lifted.abort());
}

// Lets an element move the points that `pointsOf` gives. `begin` is called before each change.
export function movable(stage, element, pointsOf, { begin = () => {}, moved }) {
  element.addEventListener("pointerdown", (press) => {
    if (press.button) return;
    press.stopPropagation();
    const from = placeOf(stage, press);
    const points = pointsOf();
    const anchor = [...points[0]];
    let begun = false;
    follow(stage, press, (place) => {
      if (!begun) begin();
      begun = true;
      shift(points, place.map((value, axis) => anchor[axis] + value - from[axis] - points[0][axis]));
      moved();
    });
  });
  element.addEventListener("keydown", (event) => {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    if (!event.repeat) begin();
    shift(pointsOf(), ARROWS[event.key].map((sign) => sign * (event.shiftKey ? 0.05 : 0.005)));
    moved();
  });
}

export function handle(kind, label) {
  return make("button", { type: "button", className: `handle ${kind}`, ariaLabel: label });
}
