// The three buttons in Firefox and WebKit, and the same seeded samples as in Chromium.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { SCRIPT, visitPage } from "../browser/support.mjs";
import { MODELS, createProject } from "./support.mjs";
import { ENGINES, drive } from "./webdriver.mjs";

const site = createProject("engines", {
  "index.html": `<!doctype html>${SCRIPT}<mle-explorer seed="7"></mle-explorer>`,
});
const address = pathToFileURL(join(site, "index.html")).href;

/** Runs in the page. The sample is text, so that no driver can round it. */
async function sampleAndInk(model) {
  const widget = document.createElement("mle-explorer");
  const attributes = { model, seed: "7", "sample-size": "200", animate: "off" };
  for (const pair of Object.entries(attributes)) widget.setAttribute(...pair);
  document.body.replaceChildren(widget);
  await widget.estimate();
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  // An empty plot has only greys.
  const coloured = [...widget.shadowRoot.querySelectorAll("canvas")].map((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((red, at) => at % 4 === 0 && data[at + 3] > 100 && Math.abs(red - data[at + 2]) > 80).length;
  });
  return { sample: JSON.stringify(widget.sample), coloured };
}

/** Runs in the page. */
const control = (name) =>
  [...document.querySelector("mle-explorer").shadowRoot.querySelectorAll("button, label, summary")].find(
    (element) => (element.textContent.trim() || element.title) === name,
  );

for (const engine of Object.keys(ENGINES)) {
  test(engine, async (t) => {
    const { send, evaluate, click } = await drive(t, engine);
    await send("/url", { url: address });
    await evaluate(() => document.querySelector("mle-explorer").ready);
    const waitUntil = (condition) =>
      evaluate(`async () => {
        const isSatisfied = (n, idle) => ${condition};
        do await new Promise(requestAnimationFrame);
        while (!isSatisfied(document.querySelector("mle-explorer").result.n, (${control})("Stop").getAttribute("aria-disabled") === "true"));
      }`);

    await t.test("Estimate MLE adds a batch, Stop ends a stream and Refresh empties the sample", async () => {
      await click(control, "Estimate MLE");
      await waitUntil("n === 10 && idle");
      await click(control, "Settings");
      await click(control, "Keep sampling");
      await click(control, "Estimate MLE");
      await waitUntil("n > 20 && !idle");
      await click(control, "Stop");
      await waitUntil("n > 20 && idle");
      await click(control, "Refresh");
      await waitUntil("n === 0 && idle");
    });

    const chromium = await visitPage(t, address);
    for (const model of MODELS) {
      await t.test(`${model} has the same sample as in Chromium, and both plots`, async () => {
        const [here, there] = [await evaluate(sampleAndInk, model), await chromium.evaluate(sampleAndInk, model)];
        assert.equal(JSON.parse(here.sample).length, 200);
        assert.equal(here.sample, there.sample);
        assert.ok(here.coloured.length === 2 && Math.min(...here.coloured) > 200, String(here.coloured));
      });
    }
  });
}
