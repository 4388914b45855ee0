// Chooses the frame that a stage shows.
const picker = document.querySelector(".frames");
const picture = document.querySelector(".stage img");
const missing = document.getElementById("no-frame");
const [stretch, slider, output] = ["select", "[type=range]", "output"].map((one) => picker.querySelector(one));
const clock = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium", timeZone: picker.dataset.zone });

function tell() {
  output.value = slider.ariaValueText = clock.format(slider.value * 1000);
  const back = new URL(location);
  back.searchParams.set("at", slider.value);
  document.getElementById("unmask").search = new URLSearchParams({ at: slider.value, next: back.pathname + back.search });
}

function show() {
  tell();
  const address = new URL(picture.src);
  address.searchParams.set("at", slider.value);
  picture.src = address;
}

export function goTo(seconds) {
  const holds = ({ dataset }) => Number(dataset.first) <= seconds && seconds <= Number(dataset.last);
  const option = [...stretch.options].find(holds) ?? stretch.selectedOptions[0];
  option.selected = true;
  Object.assign(slider, { min: option.dataset.first, max: option.dataset.last, value: seconds });
  show();
}

stretch.addEventListener("change", () => goTo(Number(stretch.selectedOptions[0].dataset.first)));
slider.addEventListener("input", tell);
slider.addEventListener("change", show);
for (const button of picker.querySelectorAll("[data-step]")) {
  button.addEventListener("click", () => goTo(Number(slider.value) + Number(button.dataset.step)));
}
picture.addEventListener("load", () => { missing.hidden = true; });
picture.addEventListener("error", () => { missing.hidden = false; });
missing.hidden = !picture.complete || picture.naturalWidth > 0;
tell();
