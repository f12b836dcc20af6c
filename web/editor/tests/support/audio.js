// Makes stems of known pitches, and measures pitches in what was rendered.
import { Buffer } from "node:buffer";
import { writeFileSync } from "node:fs";
import { attacca } from "./programs.js";

export const RATE = 48000;

export function hertzOf(pitch) {
  return 440 * 2 ** ((pitch - 69) / 12);
}

/** A mono 16-bit WAV file: `silence` seconds, and then a sine. */
export function writeTone(path, { hertz, seconds, silence = 0 }) {
  const frames = Math.round((silence + seconds) * RATE);
  const file = Buffer.alloc(44 + 2 * frames);
  file.write("RIFF....WAVEfmt ....................data");
  file.writeUInt32LE(file.length - 8, 4);
  [16, 0x10001, RATE, 2 * RATE, 0x100002].forEach((word, at) =>
    file.writeUInt32LE(word, 16 + 4 * at),
  );
  file.writeUInt32LE(2 * frames, 40);
  for (let frame = silence * RATE; frame < frames; frame++) {
    const sample = 0.25 * Math.sin((2 * Math.PI * hertz * frame) / RATE);
    file.writeInt16LE(Math.round(sample * 32767), 44 + 2 * frame);
  }
  writeFileSync(path, file);
}

export function floatsOf(bytes) {
  return new Float32Array(new Uint8Array(bytes).buffer);
}

/** Interleaved stereo from `attacca render`. `script` is its lines. */
export function render(file, seconds, script = [], ...options) {
  writeFileSync(`${file}.script`, script.join("\n"));
  const words = [
    "--seconds",
    String(seconds),
    "--rate",
    String(RATE),
    "--script",
    `${file}.script`,
  ];
  return floatsOf(attacca("render", file, "-o", "-", ...words, ...options));
}

/** The amplitude of one frequency in the left channel, between two times. */
export function level(sound, hertz, from = 0, to = sound.length / 2 / RATE) {
  const [first, count] = [Math.round(from * RATE), Math.floor((to - from) * RATE)];
  let [real, imaginary] = [0, 0];
  for (let frame = 0; frame < count; frame++) {
    const sample = sound[2 * (first + frame)] * (1 - Math.cos((2 * Math.PI * frame) / count));
    real += sample * Math.cos((2 * Math.PI * hertz * frame) / RATE);
    imaginary += sample * Math.sin((2 * Math.PI * hertz * frame) / RATE);
  }
  return (2 * Math.hypot(real, imaginary)) / count;
}
