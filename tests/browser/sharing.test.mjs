// What the Share tab hands out opens as the same view.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { root } from "../../scripts/tools.mjs";
import { getControls, temporaryDirectory, openPage, openWidget, visitPage } from "./support.mjs";

async function downloadFile({ page, press }, button) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(button)]);
  const path = join(temporaryDirectory, file.suggestedFilename());
  await file.saveAs(path);
  return path;
}

test("the link, the embed code and the HTML file restore the view, with the chosen tabs", async (t) => {
  const widget = await openWidget(t, `model="gamma" animate="off" guess="shape=3 rate=2" prior="rate ~ gamma(2, 1)"`);
  const { page, press } = widget;
  const address = page.url();
  for (const name of ["Estimate MLE", "Uncertainty", "Share"]) await press(name);
  await page.getByLabel("Climb tab").uncheck();
  const copyText = (name) => press(name).then(() => page.getByLabel("Ready to paste").inputValue());
  const views = [
    await visitPage(t, await copyText("Copy link")),
    await openPage(t, (await copyText("Copy embed code")).split("\n")[1]),
    await visitPage(t, pathToFileURL(await downloadFile(widget, "Download HTML")).href, { offline: true }),
  ];
  for (const view of views) {
    const { button, result } = getControls(view);
    assert.equal(await button("Uncertainty").getAttribute("aria-current"), "true");
    assert.equal(await button("Climb").count(), 0);
    assert.deepEqual(await result(), await widget.result());
  }
  assert.equal(page.url(), address);
});

test("data too large for a link are pointed to the HTML file", async (t) => {
  const widget = await openWidget(
    t,
    `model="normal" tab="share" data="${Array.from({ length: 5000 }, (_, x) => x).join(" ")}"`,
  );
  await widget.press("Copy link");
  assert.match(await widget.page.getByRole("alert").innerText(), /Download the HTML file/);
  const copy = getControls(await visitPage(t, pathToFileURL(await downloadFile(widget, "Download HTML")).href));
  await copy.button("Refresh").waitFor();
  assert.equal((await copy.result()).n, 5000);
});

test("markup stays text on screen and in every file, and no CSV cell starts a formula", async (t) => {
  const widget = await openWidget(t, `model="normal" tab="share"`);
  const markup = `=</script><img/src=x/onerror=alert(1)>`;
  for (const name of ["prompt", "scale"]) await widget.set(name, markup);
  await widget.set("data", `${markup}\n-1\n2`);
  await widget.set("candidates", `${markup}: mu=1`);
  assert.equal(await widget.text(".viewport .prompt"), markup);
  assert.equal(readFileSync(await downloadFile(widget, "Download CSV"), "utf8"), "y\n-1\n2\n");
  assert.equal(readFileSync(await downloadFile(widget, "Download PNG")).toString("latin1", 1, 4), "PNG");
  const copy = await visitPage(t, pathToFileURL(await downloadFile(widget, "Download HTML")).href);
  assert.equal(await getControls(copy).text(".prompt"), markup);
  const picture = await visitPage(t, pathToFileURL(await downloadFile(widget, "Download SVG")).href);
  assert.equal(await picture.locator("text", { hasText: markup }).count(), 1);
  for (const page of [widget.page, copy, picture]) assert.equal(await page.locator("img, parsererror").count(), 0);
});

test("Copy says whether it did, and selects the text if not", async (t) => {
  const { page, element, press, set } = await openWidget(t, `data="H H T" tab="share"`, {
    permissions: ["clipboard-read", "clipboard-write"],
  });
  const output = element.getByLabel("Ready to paste");
  await press("Copy Python").then(() => element.locator(".success:not(:empty)").waitFor());
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), await output.inputValue());
  await page.evaluate(() => void (navigator.clipboard.writeText = () => Promise.reject(new Error("Refused"))));
  await press("Copy link").then(() => element.locator(".failure").waitFor());
  assert.equal(await page.evaluate(() => String(getSelection())), await output.inputValue());
  await set("scale", "loss");
  assert.equal(await output.count(), 0);
});

test("a link opens in a tab that shows the page, and Back returns to the user's data", async (t) => {
  const { page, element, press, sample, waitForFrames } = await openWidget(t, `data="H H T" tab="share"`);
  const link = await press("Copy link").then(() => element.getByLabel("Ready to paste").inputValue());
  await press("Your data");
  await element.locator("textarea").fill("T T T T");
  const navigateTo = (address) => page.evaluate((href) => void (location.href = href), address).then(waitForFrames);
  await navigateTo(link);
  assert.deepEqual(await sample(), [1, 1, 0]);
  await page.reload().then(() => element.evaluate((widget) => widget.ready));
  await page.goBack().then(waitForFrames);
  assert.deepEqual(await sample(), [0, 0, 0, 0]);
  await page.goForward().then(waitForFrames);
  await navigateTo("#section");
  await page.reload().then(() => element.evaluate((widget) => widget.ready));
  assert.deepEqual(await sample(), [1, 1, 0]);
});

test("copied markup holds only addresses that others can open", async (t) => {
  const page = await visitPage(t, "about:blank");
  const widgetMarkup = `<mle-explorer data="H T" tab="share"></mle-explorer>`;
  const pages = {
    "/lesson.html": `<script src="lib/widget.js"></script>${widgetMarkup}`,
    "/declared.html": `<script src="lib/widget.js" data-iframe-page></script>${widgetMarkup}`,
    "/lib/widget.js": readFileSync(join(root, "dist/mle-explorer.js")),
    "/lib/mle-explorer.html": readFileSync(join(root, "dist/mle-explorer.html")),
  };
  await page.route("**", (route) => {
    const { pathname } = new URL(route.request().url());
    return route.fulfill({
      body: pages[pathname] ?? "",
      contentType: pathname.endsWith(".js") ? "text/javascript" : "text/html",
    });
  });
  const { element, press } = getControls(page);
  const copyAddress = async (name) => {
    await press(name);
    const output = element.getByLabel("Ready to paste");
    return (await output.count()) ? (await output.inputValue()).match(/src="([^"#]*)/)[1] : "refused";
  };
  const [site, iframePage] = ["https://course.example", "/lib/mle-explorer.html?tab=share&data=H+T"];
  for (const [address, ...expected] of [
    [`${site}/lesson.html`, `${site}/lib/widget.js`, `${site}/lesson.html`],
    [`${site}/declared.html`, `${site}/lib/widget.js`, `${site}/lib/mle-explorer.html`],
    [site + iframePage, "mle-explorer.js", `${site}/lib/mle-explorer.html`],
    ["http://localhost:4200/lesson.html", "mle-explorer.js", "refused"],
    ["http://127.0.0.1:4200/declared.html", "mle-explorer.js", "mle-explorer.html"],
    [`http://[::1]:4200${iframePage}`, "mle-explorer.js", "mle-explorer.html"],
  ]) {
    await page.goto(address);
    assert.deepEqual([await copyAddress("Copy embed code"), await copyAddress("Copy iframe")], expected, address);
  }
  await press("Copy link");
  assert.equal(new URL(await element.getByLabel("Ready to paste").inputValue()).search, "");
});
