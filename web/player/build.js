// Packs the npm package: `node player/build.js ATTACCA_WASM FOLDER` writes FOLDER/attacca-*.tgz.
import { build } from "esbuild";
import { execFileSync } from "node:child_process";
import { copyFile, mkdir, rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { argv } from "node:process";
import { fileURLToPath } from "node:url";

const here = dirname(fileURLToPath(import.meta.url));
const folder = resolve(argv[3]);
const staging = join(folder, "package");
const dist = join(staging, "dist");
const run = (program, ...words) => execFileSync(program, words, { cwd: staging, stdio: "inherit" });

await rm(staging, { recursive: true, force: true });
await mkdir(dist, { recursive: true });
// Each entry is whole by itself, so that a bundler can copy the processor as a plain file.
await build({
  entryPoints: ["index", "engine", "processor"].map((name) => join(here, `src/${name}.ts`)),
  outdir: dist,
  bundle: true,
  minify: true,
  format: "esm",
  target: ["chrome111", "firefox115", "safari16.4"],
  logLevel: "warning",
});
const declarations = ["--noEmit", "false", "--declaration", "--emitDeclarationOnly"];
run(join(here, "../node_modules/.bin/tsc"), "-p", here, ...declarations, "--outDir", dist);
await copyFile(argv[2], join(dist, "attacca.wasm"));
for (const path of ["package.json", "README.md", "../../LICENSE"]) {
  await copyFile(join(here, path), join(staging, path.replace("../../", "")));
}
run("npm", "pack", "--silent", "--pack-destination", folder);
