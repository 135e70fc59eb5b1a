// Pages under a strict Content-Security-Policy.
import assert from "node:assert/strict";
import { test } from "node:test";
import { getControls, visitPage } from "../browser/support.mjs";
import { assertDraws, readBuiltFile, download, createProject, publishDirectory } from "./support.mjs";

const STRICT = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'";
const site = createProject("policy", {
  "mle-explorer.js": readBuiltFile("mle-explorer.js"),
  "watch.js": `violations = [];
    addEventListener("securitypolicyviolation", (event) => violations.push(event.violatedDirective + " " + event.blockedURI));`,
  "index.html": `<!doctype html><script src="watch.js"></script><script src="mle-explorer.js"></script>
    <mle-explorer model="normal" known="" seed="7"></mle-explorer>`,
});

async function openPage(t, policy) {
  const page = await visitPage(t, await publishDirectory(site, { headers: { "content-security-policy": policy } }));
  const widget = getControls(page);
  return { page, ...widget, violations: () => widget.waitForFrames().then(() => page.evaluate("violations")) };
}

test("the three buttons and every tab work with no violation", async (t) => {
  const widget = await openPage(t, STRICT);
  const { element, press, waitUntilIdle, sample, violations } = widget;
  await element.getByLabel("Settings").click();
  await element.getByLabel("Keep sampling").check();
  await press("Estimate MLE");
  await press("Stop").then(waitUntilIdle);
  await element.getByLabel("Settings").click();
  await element.getByLabel("Keep sampling").uncheck();
  await press("Refresh");
  assert.equal((await sample()).length, 0);
  await press("Estimate MLE").then(waitUntilIdle);
  assert.equal((await sample()).length, 10);
  await assertDraws(widget);
  for (const name of ["Your data", "Compare", "Climb", "Uncertainty", "Repeat", "Prior", "Share"]) {
    await press(name);
    await widget.button(name).and(element.locator(`[aria-current="true"]`)).waitFor();
  }
  assert.deepEqual(await violations(), []);
});

const CONTENTS = { SVG: /^<svg [^]*<polyline/, PNG: /^\x89PNG[^]{10000}/, CSV: /^y\n(.+\n){10}$/, HTML: /state="/ };
for (const [kind, contents] of Object.entries(CONTENTS)) {
  test(`Download ${kind} works with no violation`, async (t) => {
    const { page, button, press, waitUntilIdle, violations } = await openPage(t, STRICT);
    await press("Estimate MLE").then(waitUntilIdle);
    await press("Share");
    const [saved] = await Promise.allSettled([download(page, button(`Download ${kind}`))]);
    assert.deepEqual(await violations(), []);
    assert.match(saved.value.bytes.toString("latin1"), contents);
  });
}

test("without 'wasm-unsafe-eval', a visible message names it", async (t) => {
  const { element } = await openPage(t, "default-src 'none'; script-src 'self'");
  await element.getByRole("alert").waitFor();
  assert.match(await element.getByRole("alert").innerText(), /script-src must include 'wasm-unsafe-eval'/);
});
