// Opens reports in Chromium for test_report_in_browser.py, and answers with what each showed.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(new URL("../../../examples/web/", import.meta.url));
const { browser: executablePath, visits } = JSON.parse(readFileSync(0, "utf8"));
const browser = await require("playwright-core").chromium.launch({ executablePath });

/** Runs in the page. */
async function look() {
  const all = (selector) => [...document.querySelectorAll(selector)];
  for (const fold of all("details")) fold.open = true;
  const decoded = async (image) => {
    const copy = Object.assign(new Image(), { src: image.getAttribute("href") });
    await copy.decode();
    return copy.naturalWidth === image.width.baseVal.value;
  };
  const { backgroundColor, color } = getComputedStyle(document.body);
  return {
    title: document.title,
    text: document.body.textContent,
    names: all("bdi").map((name) => name.innerText),
    skeleton: all("*").map((each) => [each.tagName, ...each.getAttributeNames()].join(" ")),
    pictures: await Promise.all(all("image").map(decoded)),
    overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
    backgroundColor,
    color,
  };
}

const page = await browser.newPage({ offline: true });
const [seen, requests, complaints] = [{}, [], []];
page.on("request", (request) => requests.push(request.url()));
page.on("console", (message) => complaints.push(message.text()));
for (const [key, visit] of Object.entries(visits)) {
  const { url, width = 1280, colorScheme = "light", media = "screen", click } = visit;
  await page.setViewportSize({ width, height: 700 });
  await page.emulateMedia({ colorScheme, media });
  await page.goto(url);
  let target;
  if (click) {
    await page.click(click);
    target = await page.innerText(":target h4");
  }
  const shown = await page.evaluate(look);
  seen[key] = { ...shown, target, requests: requests.splice(0), complaints: complaints.splice(0) };
}
await browser.close();
console.log(JSON.stringify(seen));
