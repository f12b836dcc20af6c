// Bundles the page into one flat folder: `node editor/build.js [FOLDER]`, by default editor/dist.
import { build } from "esbuild";
import { copyFile, readFile, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { argv } from "node:process";
import { fileURLToPath } from "node:url";

const here = dirname(fileURLToPath(import.meta.url));
const folder = resolve(argv[2] ?? join(here, "dist"));

await build({
  entryPoints: { editor: join(here, "src/main.tsx") },
  outdir: folder,
  bundle: true,
  minify: true,
  format: "esm",
  target: ["chrome111", "firefox115", "safari16.4"],
  loader: { ".woff2": "file" },
  assetNames: "[name]",
  logLevel: "warning",
});
for (const name of ["index.html", "icon.svg"]) {
  await copyFile(join(here, name), join(folder, name));
}

// What is bundled keeps its licence.
const bundled = ["preact", "@preact/signals", "lucide-preact", "@fontsource-variable/inter"];
const licences = await Promise.all(
  bundled.map(
    async (name) => `${name}\n\n${await readFile(join(here, "../node_modules", name, "LICENSE"))}`,
  ),
);
await writeFile(join(folder, "licences.txt"), licences.join("\n\n"));
