// Opens pages that hold the built widget, from disk, and fails a test on any page error or request.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { root } from "../../scripts/tools.mjs";

export const temporaryDirectory = mkdtempSync(join(tmpdir(), "mle-explorer-"));
export const browser = await chromium.launch({ executablePath: process.env.CHROMIUM || undefined });
after(async () => {
  await browser.close();
  rmSync(temporaryDirectory, { recursive: true, force: true });
});

export const SCRIPT = `<script src="${pathToFileURL(join(root, "dist/mle-explorer.js"))}"></script>`;
let pages = 0;

/** A page at an address, closed when the test ends. */
export async function visitPage(test, address, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1100, height: 1300 }, ...options });
  const page = await context.newPage();
  const errors = [];
  page.setDefaultTimeout(20_000);
  page.on("pageerror", (error) => errors.push(error.message));
  await context.route(/^https?:\/\/(?!127\.0\.0\.1)/, (route) => (errors.push(route.request().url()), route.abort()));
  test.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(address);
  return page;
}

/** A page with this body, once its widgets are ready. It has no charset, like some hosts. */
export async function openPage(test, body, options) {
  const path = join(temporaryDirectory, `page-${pages++}.html`);
  const ascii = body.replaceAll(/[^\0-~]/gu, (symbol) => `&#${symbol.codePointAt(0)};`);
  const head = `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><title>Test</title>`;
  writeFileSync(path, `${head}${SCRIPT}<body style="margin: 0; font-family: sans-serif">${ascii}`);
  const page = await visitPage(test, pathToFileURL(path).href, options);
  await page.evaluate(() =>
    Promise.all([...document.querySelectorAll("mle-explorer")].map((element) => element.ready)),
  );
  return page;
}

/** A page with one widget, and shorthands for using it. */
export async function openWidget(test, attributes = "", options) {
  const page = await openPage(test, `<mle-explorer ${attributes}></mle-explorer>`, options);
  return { page, ...getControls(page) };
}

export function getControls(page, element = page.locator("mle-explorer").first()) {
  const button = (name) => element.getByRole("button", { name, exact: true });
  const waitForFrames = () =>
    element.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  return {
    element,
    button,
    waitForFrames,
    openSettings: () => element.getByLabel("Settings").first().click(),
    press: (name) => button(name).click().then(waitForFrames),
    result: () => element.evaluate((widget) => widget.result),
    sample: () => element.evaluate((widget) => widget.sample),
    text: (selector = ".widget") => element.locator(selector).innerText(),
    set: (name, value) =>
      element.evaluate((widget, pair) => widget.setAttribute(...pair), [name, value]).then(waitForFrames),
    waitUntilIdle: () =>
      waitForFrames().then(() => button("Stop").and(element.locator(`[aria-disabled="true"]`)).waitFor()),
    plot: (name) => element.locator(`canvas[part="${name}-plot"]`),
  };
}

/** Where a plot has pixels of a theme colour: how many, and their mean position as shares of the canvas. */
export const measureInk = (canvas, role) =>
  canvas.evaluate((element, name) => {
    const probe = new OffscreenCanvas(1, 1).getContext("2d");
    probe.fillStyle = getComputedStyle(element).getPropertyValue(`--${name}`);
    probe.fillRect(0, 0, 1, 1);
    const expected = probe.getImageData(0, 0, 1, 1).data;
    const { data, width, height } = element.getContext("2d").getImageData(0, 0, element.width, element.height);
    let [count, x, y] = [0, 0, 0];
    for (let pixel = 0; pixel < width * height; pixel++) {
      const matches = [0, 1, 2].every((channel) => Math.abs(data[4 * pixel + channel] - expected[channel]) < 10);
      if (matches && data[4 * pixel + 3] > 100) [count, x, y] = [count + 1, x + (pixel % width), y + pixel / width];
    }
    return { count, x: x / count / width, y: y / count / height };
  }, role);

export const assertClose = (actual, expected, tolerance, what = "") =>
  assert.ok(Math.abs(actual - expected) <= tolerance, `${what} ${actual} is not within ${tolerance} of ${expected}`);
