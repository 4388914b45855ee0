// Sends the chosen files one by one, so that a bad one costs only itself, and shows how they fare.
const form = document.querySelector("[data-upload]");
const progress = form.querySelector("[data-progress]");
const [bar, caption] = progress.children;
const faults = form.querySelector("[data-faults]");
const button = form.querySelector("button");
const sent = [];

// What recorders leave beside their videos.
const NOT_VIDEO = /^\.|\.(idx|xml|txt|json|jpe?g|png|db|ini|log|tmp|mp4_)$/i;

function complain(text) {
  faults.appendChild(document.createElement("li")).textContent = text;
}

function send(file, onProgress) {
  const body = new FormData(form);
  body.set("path", file.webkitRelativePath);
  body.set("file", file);
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest(); // fetch reports no upload progress.
    request.upload.onprogress = (event) => onProgress(Math.min(event.loaded, file.size));
    request.onerror = () => reject(new Error("The connection was lost, or the disk has no room."));
    request.onload = () => {
      const kind = request.getResponseHeader("Content-Type") ?? "";
      if (kind.includes("json")) resolve(JSON.parse(request.response));
      else if (kind.includes("text/plain")) reject(new Error(request.response));
      else reject(new Error("The server did not take it. Reload the page and try again."));
    };
    request.open("POST", location.pathname);
    request.send(body);
  });
}

function showSent() {
  const query = new URLSearchParams(sent.slice(-100).map((id) => ["sent", id]));
  if (sent.length) htmx.ajax("GET", `${form.dataset.rows}?${query}`, "#sent");
}

const stayHere = (event) => event.preventDefault();

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  faults.replaceChildren();
  const chosen = [...form.querySelectorAll("[type=file]")].flatMap((input) => [...input.files]);
  const files = chosen.filter((file) => !(file.webkitRelativePath && NOT_VIDEO.test(file.name)));
  if (!files.length) return complain("Choose at least one video.");
  if (files.length > 1 && form.elements.start?.value) {
    return complain("One start time fits one file. Clear it, or send the files one at a time.");
  }
  button.disabled = true;
  form.toggleAttribute("data-uploading", true);
  progress.hidden = false;
  addEventListener("beforeunload", stayHere);
  bar.max = files.reduce((sum, file) => sum + file.size, 1);
  let [doneBytes, repeats, next] = [0, 0, null];
  for (const [place, file] of files.entries()) {
    caption.textContent = `Sending ${file.name} (${place + 1} of ${files.length})`;
    try {
      const reply = await send(file, (bytes) => (bar.value = doneBytes + bytes));
      repeats += reply.repeat;
      next = reply.next;
      if (reply.id) sent.push(reply.id);
    } catch (fault) {
      complain(`${file.name}: ${fault.message}`);
    }
    doneBytes += file.size;
  }
  removeEventListener("beforeunload", stayHere);
  form.toggleAttribute("data-uploading", false);
  if (next) return location.assign(next);
  bar.value = bar.max;
  const count = files.length - faults.children.length;
  caption.textContent = `Sent ${count} of ${files.length}.`;
  if (repeats) caption.textContent += ` Wardlight already had ${repeats} of them.`;
  if (count === files.length) form.reset();
  button.disabled = false;
  showSent();
});

setInterval(showSent, 2000);
