// Uses the viewer in Chromium for test_web_viewer.py, and answers with what the page showed.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(new URL("../../../examples/web/", import.meta.url));
const { browser: executablePath, url, good, bad } = JSON.parse(readFileSync(0, "utf8"));
const args = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
const browser = await require("playwright-core").chromium.launch({ executablePath, args });
const page = await browser.newPage({ viewport: { width: 800, height: 500 }, offline: true });
const seen = { errors: [], requests: [] };
page.on("pageerror", (error) => seen.errors.push(String(error)));
page.on("request", (request) => seen.requests.push(request.url()));
await page.goto(url);

/** Drags a file in from outside the browser, as a file manager does. */
async function drop(file) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [file], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: 400, y: 60, data });
  }
}
const drawn = () =>
  page.evaluate(() => new Promise((go) => requestAnimationFrame(() => requestAnimationFrame(go))));
const text = (selector) => drawn().then(() => page.innerText(selector));
const picture = () => page.screenshot({ clip: { x: 320, y: 100, width: 160, height: 300 } });

await drop(good);
await page.waitForSelector("#visits li");
seen.visit = await text("#visits li");
for (const key of [" ", "r", ".", ".", "."]) await page.keyboard.press(key);
seen.time = await text("#time");
seen.summary = await text("#summary");
const outlined = await picture();
await page.keyboard.press("c");
await drawn();
seen.outlines = !outlined.equals(await picture());
await drop(bad);
await page.waitForSelector("#error");
seen.refusal = await text("#error");
seen.file = await text("#file");
await browser.close();
console.log(JSON.stringify(seen));
