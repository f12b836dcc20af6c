// usage: node zzfx.js OUT as-published|exact-powers LIST...
// Writes each sound as the zzfx package renders it: a count, then that many samples, all as floats.
import { writeFileSync } from "node:fs";

globalThis.AudioContext = class {};
const { ZZFX } = await import("zzfx");
const [out, mode, ...lists] = process.argv.slice(2);

// ZzFX's noise is the sine of a huge power. JavaScript leaves the rounding of ** to the engine, and
// one wrong bit there gives another noise. This rounds correctly, for any base from 2^-28 up.
function power(base, exponent) {
  return Number(BigInt(Math.round(base * 2 ** 80)) ** BigInt(exponent)) / 2 ** (80 * exponent);
}

if (mode === "exact-powers") {
  const source = ZZFX.buildSamples.toString().replace(/\b([it])\*\*(\d)/g, "power($1, $2)");
  ZZFX.buildSamples = new Function("power", `return ${source}`)(power);
}

const sounds = lists.map((list) => {
  const params = list.split(",").map((word) => (word === "" ? undefined : Number(word)));
  const samples = ZZFX.buildSamples(...params);
  return [samples.length].concat(samples);
});
writeFileSync(out, new Float32Array(sounds.flat()));
