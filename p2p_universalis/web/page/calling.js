// Calling a player to the table. Browsers allow a plain HTTP page no notifications.

import { recall } from "./settings.js";

const CHIME_MS = 1000;

/** @type {AudioContext | undefined} A page may make a sound only after a touch. */
let audio;
let timer = 0;

addEventListener("click", () => {
  audio ??= new AudioContext();
  wake(audio);
});

/** Left running, it would play silence all evening, on the battery. @param {AudioContext} sound */
function wake(sound) {
  sound.resume();
  clearTimeout(timer);
  timer = window.setTimeout(() => sound.suspend(), CHIME_MS);
}

export function callPlayer() {
  if (!audio) return;
  navigator.vibrate?.([120, 60, 120]);
  if (recall("chime") === "off") return;
  wake(audio);
  for (const [order, pitch] of [660, 880].entries()) {
    const start = audio.currentTime + order * 0.14;
    const note = new OscillatorNode(audio, { frequency: pitch });
    const loudness = new GainNode(audio);
    loudness.gain.setValueAtTime(0.12, start).exponentialRampToValueAtTime(0.001, start + 0.4);
    note.connect(loudness).connect(audio.destination);
    note.start(start);
    note.stop(start + 0.4);
  }
}
