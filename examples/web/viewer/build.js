// Packs the viewer into one page that needs no server: node viewer/build.js [FILE]
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const here = (name) => fileURLToPath(new URL(name, import.meta.url));

async function bundle(name) {
  const options = { bundle: true, minify: true, format: "esm", write: false };
  return (await build({ entryPoints: [here(name)], ...options })).outputFiles[0].text;
}

const [script, style] = await Promise.all([bundle("main.js"), bundle("style.css")]);
const page = readFileSync(here("page.html"), "utf8")
  .replace("<style></style>", () => `<style>${style}</style>`)
  .replace("<script></script>", () => `<script type="module">${script}</script>`);

const file = resolve(process.argv[2] ?? here("../dist/viewer.html"));
mkdirSync(dirname(file), { recursive: true });
writeFileSync(file, page);
console.log(`Open ${file} in a browser.`);
