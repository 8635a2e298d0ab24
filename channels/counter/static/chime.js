// Two notes for a customer who is waiting. Browsers allow sound only after a click or a key.

const NOTES = [
  [660, 0],
  [880, 0.18],
];
const NOTE_SECONDS = 0.45;

let audio = null;

for (const gesture of ["pointerup", "keydown"]) {
  addEventListener(gesture, () => (audio ??= new AudioContext()).resume());
}

export function soundIsOn() {
  return localStorage.getItem("sound") !== "off";
}

export function setSound(on) {
  localStorage.setItem("sound", on ? "on" : "off");
  chime();
}

export function chime() {
  if (!audio || !soundIsOn()) return;
  for (const [frequency, delay] of NOTES) {
    const start = audio.currentTime + delay;
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.3, start);
    volume.gain.exponentialRampToValueAtTime(0.001, start + NOTE_SECONDS);
    const note = new OscillatorNode(audio, { frequency });
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + NOTE_SECONDS);
  }
}
