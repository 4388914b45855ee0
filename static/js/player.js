// Plays footage as a chain of short clips, fetching the next while one plays.
import { addressAt, clockIn } from "./moments.js";

const player = document.querySelector(".player");
const [video, readout, status] = ["video", "time", "[role=status]"].map((one) => player.querySelector(one));
const clock = clockIn(player.dataset.zone);
const length = Number(player.dataset.seconds);
let start = Number(player.dataset.start);
let next;

// Whole, as a blob: some browsers ask for a video in ranges, and each would be encoded afresh.
async function fetchClip(seconds) {
  try {
    const reply = await fetch(addressAt(player.dataset.clips, seconds));
    if (reply.status === 404) return { problem: "No footage follows this directly." };
    if (reply.headers.get("Content-Type") !== "video/mp4") return { problem: "It could not be played. Reload the page." };
    return { seconds, blob: await reply.blob(), masked: reply.headers.get("X-Masked") === "yes" };
  } catch {
    return { problem: "Wardlight cannot be reached." };
  }
}

async function play(coming) {
  status.textContent = "Preparing…";
  const { problem, seconds, blob, masked } = await coming;
  status.textContent = problem ?? "";
  if (problem) return;
  const notice = document.getElementById("unmasked");
  if (notice && masked) status.textContent = "This part stays masked.";
  URL.revokeObjectURL(video.src);
  [start, next, video.src] = [seconds, undefined, URL.createObjectURL(blob)];
  video.play().catch(() => {});  // Where autoplay is off, the controls still work.
}

function tell() {
  const now = start + video.currentTime;
  readout.textContent = clock(now);
  for (const link of document.querySelectorAll("[data-follows]")) {
    link.href = addressAt(link.href, now + Number(link.dataset.follows));
  }
  if (video.currentTime > length / 2) next ??= fetchClip(start + length);
}

video.addEventListener("timeupdate", tell);
video.addEventListener("ended", () => play(next ?? fetchClip(start + length)));
tell();
play(fetchClip(start));
