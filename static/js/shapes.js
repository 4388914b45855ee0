// The kinds of shape that can be drawn for a camera, and where a new one starts.
import { centre, shift } from "./stage.js";

export const KINDS = {
  bed: { label: "Bed", help: "Outline the mattress and whoever lies on it, but no floor. Lying here is not a fall." },
  seat: { label: "Chair or sofa", help: "Outline the seat and back, but no floor. Lying here is not a fall." },
  table: { label: "Table", single: true, help: "Outline where care objects are put down. One counts when its centre is inside." },
  table_line: { label: "Table line", single: true, help: "Lay it along the side of the table that carers reach over." },
  bed_line: { label: "Bed-edge line", single: true, help: "Lay it along the side of the bed that carers stand at." },
  mask: { label: "Privacy mask", help: "Blanks this part of every picture and playback. No fall is seen behind it." },
  walk: { label: "Walking zone", help: "Floor that people walk on. Wardlight learns it by itself unless one is drawn." },
};

export const isLine = (shape) => shape.kind.endsWith("_line");
export const isRest = (shape) => shape.kind === "bed" || shape.kind === "seat";
export const edgesOf = (points) => points.map((point, place) => [point, points[(place + 1) % points.length]]);

export function titleOf({ kind, name, learned, confirmed }) {
  if (learned) return kind === "walk" ? "Learned walking zone" : "Learned rest zone";
  const title = kind === "bed" && name && !/(^|[\s_-])bed($|[\s_-])/i.test(name) ? `Bed ${name}` : name;
  return (title || KINDS[kind].label).replace(/^./, (first) => first.toUpperCase()) + (confirmed === false ? " (not confirmed)" : "");
}

// A line starts on the edge of its furniture that faces the other piece.
function startingLine(kind, shapes) {
  const [own, other] = (kind === "table_line" ? ["table", "bed"] : ["bed", "table"]).map((one) =>
    shapes.find((shape) => shape.kind === one));
  if (!own) return [[0.35, 0.5], [0.65, 0.5]];
  const [x, y] = other ? centre(other.points) : [0.5, 1];
  const distance = (edge) => Math.hypot(centre(edge)[0] - x, centre(edge)[1] - y);
  return edgesOf(own.points).sort((a, b) => distance(a) - distance(b))[0].map((point) => [...point]);
}

export function newShape(kind, shapes) {
  if (isLine({ kind })) return { kind, points: startingLine(kind, shapes) };
  const points = [[0.3, 0.3], [0.55, 0.3], [0.55, 0.55], [0.3, 0.55]];
  shift(points, Array(2).fill((shapes.length % 5) * 0.05));
  return { kind, name: "", points };
}
