// Tones are made here, so that they still play when the server cannot be reached.
const TUNES = {
  urgent: { notes: [988, 784, 988, 784, 988], volume: 0.6, everyMs: 2900 },
  trouble: { notes: [523, 392, 523, 392], volume: 0.5, everyMs: 4900 },
  routine: { notes: [660, 880], volume: 0.25, everyMs: 29900 },
};
const NOTE_SECONDS = 0.24;

let audio;
let last = { name: null, at: 0 };

export function isAudible() {
  audio ??= new AudioContext();
  if (audio.state !== "running") audio.resume().catch(() => {});
  return audio.state === "running";
}

export function play(name) {
  const { notes, volume } = TUNES[name];
  notes.forEach((frequency, place) => {
    const start = audio.currentTime + place * NOTE_SECONDS;
    const tone = new OscillatorNode(audio, { type: "triangle", frequency });
    const level = new GainNode(audio, { gain: 0 });
    level.gain.setValueAtTime(0, start);
    level.gain.linearRampToValueAtTime(volume, start + 0.02);
    level.gain.linearRampToValueAtTime(0, start + NOTE_SECONDS);
    tone.connect(level).connect(audio.destination);
    tone.start(start);
    tone.stop(start + NOTE_SECONDS);
  });
}

// Call it often. It repeats the tune at the tune's own pace, and null is silence.
export function keepSounding(name) {
  if (name && !isAudible()) return;
  const now = performance.now();
  if (name === last.name && (!name || now - last.at < TUNES[name].everyMs)) return;
  last = { name, at: now };
  if (name) play(name);
}

// Browsers allow sound only from within a touch or a key press.
for (const gesture of ["click", "keydown"]) addEventListener(gesture, () => audio && isAudible());
