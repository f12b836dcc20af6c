// Lays out the demo as a static site: `node demo/build.js TARBALL PACK FOLDER`.
import { build } from "esbuild";
import { execFileSync } from "node:child_process";
import { copyFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { argv } from "node:process";
import { fileURLToPath } from "node:url";

const here = dirname(fileURLToPath(import.meta.url));
const [tarball, pack, folder] = argv.slice(2);

await build({
  entryPoints: { demo: join(here, "src/main.ts") },
  outdir: folder,
  bundle: true,
  format: "esm",
  external: ["attacca"],
  logLevel: "warning",
});
execFileSync("tar", ["-xzf", tarball, "-C", folder]);
await copyFile(join(here, "index.html"), join(folder, "index.html"));
await copyFile(pack, join(folder, "demo.mpack"));
