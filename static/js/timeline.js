// Pointing at a chart shows the time and the frame. Tapping plays from a strip, and zooms elsewhere.
import { addressAt, clockIn } from "./moments.js";

const DWELL_MS = 60;

function bringToLife(chart) {
  const [start, end] = [Number(chart.dataset.start), Number(chart.dataset.end)];
  const clock = clockIn(start ? chart.dataset.zone : "");
  const pointer = chart.querySelector(".pointer");
  const [figure, picture, caption] = ["figure", "img", "figcaption"].map((one) => pointer.querySelector(one));
  let dwell;

  function pointedAt(event) {
    const lane = event.target.closest(".lane");
    if (!lane) return {};
    const box = lane.getBoundingClientRect();
    const part = Math.min(Math.max((event.clientX - box.left) / box.width, 0), 1);
    const { left, width, picture: pictures } = lane.dataset;
    const onStrip = pictures && part * 100 >= left && part * 100 <= Number(left) + Number(width);
    return { lane, box, part, onStrip, time: start + part * (end - start) };
  }

  chart.addEventListener("pointermove", (event) => {
    const { lane, box, part, onStrip, time } = pointedAt(event);
    clearTimeout(dwell);
    pointer.hidden = !lane;
    if (!lane) return;
    pointer.style.left = `${event.clientX - chart.getBoundingClientRect().left}px`;
    pointer.classList.toggle("flipped", part > 0.55);
    figure.style.top = `${box.bottom - pointer.getBoundingClientRect().top + 6}px`;
    caption.textContent = clock(time);
    picture.hidden = !onStrip || !picture.src;
    if (!onStrip) return;
    dwell = setTimeout(() => {
      picture.src = addressAt(lane.dataset.picture, time, { width: 480, slate: 1 });
      picture.hidden = false;
    }, DWELL_MS);
  });
  chart.addEventListener("pointerleave", () => { pointer.hidden = true; });
  chart.addEventListener("click", (event) => {
    const { lane, onStrip, time } = pointedAt(event);
    if (!lane || event.target.closest("a")) return;
    if (onStrip) location.href = addressAt(lane.dataset.playback, time);
    else if (chart.dataset.closer) location.href = addressAt(location.pathname, time, { zoom: chart.dataset.closer });
  });
}

document.querySelectorAll(".chart").forEach(bringToLife);
