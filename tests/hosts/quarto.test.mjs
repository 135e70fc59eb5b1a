// The extension in real Quarto: a website, a self-contained page and a reveal.js deck.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { ensureCondaEnvironment, root } from "../../scripts/tools.mjs";
import { assertClose, getControls, measureInk, visitPage } from "../browser/support.mjs";
import { MODELS, assertDraws, assertFollowsTheme, createProject, publishDirectory } from "./support.mjs";

const environment = ensureCondaEnvironment("quarto-1.9", ["quarto=1.9"]);

/** Adds the extension to a new project and renders it. */
function renderProject(name, files) {
  const cwd = createProject(name, files);
  const runQuarto = (...args) => {
    // conda-forge's Quarto finds its parts only in an activated environment.
    const { status, stderr } = spawnSync("micromamba", ["run", "-p", environment, "quarto", ...args], { cwd });
    assert.equal(status, 0, String(stderr));
    return String(stderr);
  };
  runQuarto("add", join(root, "dist/quarto"), "--no-prompt");
  return { log: runQuarto("render"), path: cwd };
}

const formatDocument = (settings, ...blocks) => `---\ntitle: Lesson\n${settings}\n---\n\n${blocks.join("\n\n")}\n`;
const formatShortcode = (attributes) => `{{< mle-explorer ${attributes} >}}`;
const COINS = formatShortcode(`data="H H H T H"`);

const site = renderProject("site", {
  "_quarto.yml": `
    project: { type: website }
    website: { navbar: { search: true, left: [index.qmd] } }
    format: { html: { theme: { light: [cosmo, offline.scss], dark: [darkly, offline.scss] } } }`,
  "offline.scss": "/*-- scss:defaults --*/\n$web-font-path: false;",
  "index.qmd": formatDocument("", formatShortcode(`data="H H H T H" views="likelihood data editor"`)),
  "tabs.qmd": formatDocument("", "::: panel-tabset", "## Text", "Words.", "## Widget", COINS, ":::"),
  "attributes.qmd": formatDocument(
    "",
    formatShortcode(`model="normal" known="" panels="" sample-size=5`),
    formatShortcode(
      `data="H H T" prior="p ~ beta(2, 2)" candidates="Ann's: p=0.7; p=0.5" prompt='"Why" is <b> & *θ*?'`,
    ),
    formatShortcode(String.raw`model="linear" data="x,y\n1,2\n2,3.5\n3,4"`),
    '```{=html}\n<mle-explorer model="linear" data="x,y\n1,2\n2,3.5\n3,4"></mle-explorer>\n```',
    formatShortcode("poisson"),
  ),
  "lecture.qmd": readFileSync(join(root, "docs/lecture.qmd"), "utf8"),
  "slides.qmd": formatDocument(
    "format: { revealjs: { html-math-method: mathml } }",
    "## Sample",
    formatShortcode(`seed="7"`),
    "## Coins",
    COINS,
    "## End",
    "Words.",
    "---",
    formatShortcode(`seed="7" known="" animate="off"`),
  ),
});
const address = await publishDirectory(join(site.path, "_site"));

test("the shortcode keeps empty values, quotes, punctuation and rows", async (t) => {
  const page = await visitPage(t, `${address}attributes.html`);
  const [empty, marks, ...tables] = (await page.locator("mle-explorer").all()).map((one) => getControls(page, one));
  await empty.press("Estimate MLE").then(empty.waitUntilIdle);
  const { n, estimate } = await empty.result();
  assert.deepEqual([n, Object.keys(estimate), await empty.button("Share").count()], [5, ["mu", "sigma"], 0]);
  const { map, candidates } = await marks.result();
  assertClose(map.p, 0.6, 1e-6);
  assert.equal(candidates.length, 2);
  assert.equal(await marks.text(".prompt"), `"Why" is <b> & *θ*?`);
  for (const table of tables.slice(0, 2)) assert.equal(JSON.stringify(await table.sample()), "[[1,2],[2,3.5],[3,4]]");
  assert.deepEqual(await page.getByRole("alert").allInnerTexts(), []);
  const [first, second] = [await empty.element.boundingBox(), await marks.element.boundingBox()];
  assert.ok(second.y > first.y + first.height + 8, "Widgets have space between them.");
  assert.equal(await page.locator("script[src$='mle-explorer.js']").count(), 1);
});

test("a word without a name gets a warning", () => assert.match(site.log, /mle-explorer ignores poisson/));

test("s, f and / open the site's search, except in a widget's field", async (t) => {
  const page = await visitPage(t, address);
  const [field, search] = [page.locator("mle-explorer textarea"), page.locator(".aa-DetachedOverlay")];
  await field.fill("");
  await page.keyboard.type("s f /");
  assert.deepEqual([await field.inputValue(), await search.count()], ["s f /", 0]);
  await field.blur();
  await page.keyboard.press("s");
  await search.waitFor();
});

test("a widget in a hidden tab draws when the tab opens", async (t) => {
  const page = await visitPage(t, `${address}tabs.html`);
  const widget = getControls(page);
  await widget.element.evaluate((element) => element.ready);
  assert.ok(await widget.element.isHidden());
  await page.getByRole("tab", { name: "Widget" }).click();
  await assertDraws(widget);
});

test("the widget follows the site's dark toggle", async (t) => {
  const page = await visitPage(t, address);
  await assertFollowsTheme(getControls(page), () => page.locator(".quarto-color-scheme-toggle").click());
});

test("embed-resources gives one file that works from disk, and other formats get a note", async (t) => {
  const { path } = renderProject("single", {
    "_quarto.yml": "project: { type: default }",
    "lesson.qmd": formatDocument("format: { html: { embed-resources: true }, gfm: default }", formatShortcode("")),
  });
  const alone = createProject("alone", { "lesson.html": readFileSync(join(path, "lesson.html")) });
  const widget = getControls(await visitPage(t, pathToFileURL(join(alone, "lesson.html")).href));
  await widget.press("Estimate MLE").then(widget.waitUntilIdle);
  await assertDraws(widget);
  assert.match(readFileSync(join(path, "lesson.md"), "utf8"), /The web version of this page/);
});

/** A slide, on a screen large enough that reveal.js scales it up. */
async function openSlide(t, name) {
  const page = await visitPage(t, `${address}slides.html#/${name}`, { viewport: { width: 1920, height: 1080 } });
  const widget = getControls(page, page.locator(`#${name} mle-explorer`));
  await widget.button("Refresh").waitFor().then(widget.waitForFrames);
  assert.ok((await page.evaluate("Reveal.getScale()")) > 1.3);
  return { page, ...widget, slide: () => page.evaluate("[Reveal.getCurrentSlide().id, Reveal.isPaused()]") };
}

test("typing 0.5 on a slide neither loses the point nor pauses the deck", async (t) => {
  const { page, element, slide } = await openSlide(t, "sample");
  const field = element.locator("input[name='true:p']");
  await field.fill("");
  await page.keyboard.type("0.5");
  assert.deepEqual([await field.inputValue(), await slide()], ["0.5", ["sample", false]]);
});

test("arrows on a focused plot move the guess, and elsewhere change the slide", async (t) => {
  const { page, plot, set, result, slide } = await openSlide(t, "coins");
  await set("guess", "p=0.5");
  await plot("likelihood").press("ArrowRight");
  assert.ok((await result()).guess.p > 0.5);
  assert.deepEqual(await slide(), ["coins", false]);
  await plot("likelihood").blur();
  await page.keyboard.press("ArrowRight");
  assert.deepEqual(await slide(), ["end", false]);
});

test("a click on a scaled plot puts the guess under the pointer", async (t) => {
  const { plot, set, waitForFrames, result } = await openSlide(t, "coins");
  const { width, height } = await plot("likelihood").boundingBox();
  await set("hide", "interval");
  const { x } = await measureInk(plot("likelihood"), "estimate");
  await plot("likelihood")
    .click({ position: { x: x * width, y: height / 2 } })
    .then(waitForFrames);
  assertClose((await result()).guess.p, 0.8, 0.02);
});

test("on a slide that is reached later, the plots are sharp and the widget fits", async (t) => {
  const { page } = await openSlide(t, "sample");
  await page.keyboard.press("ArrowRight");
  const widget = getControls(page, page.locator("#coins mle-explorer"));
  await assertDraws(widget);
  for (const viewport of [page.viewportSize(), { width: 2560, height: 1440 }, { width: 1280, height: 720 }]) {
    await page.setViewportSize(viewport).then(widget.waitForFrames).then(widget.waitForFrames);
    const plot = widget.plot("likelihood");
    assertClose(await plot.evaluate((canvas) => canvas.width), (await plot.boundingBox()).width, 1, "Pixels across:");
    const [box, slide] = [await widget.element.boundingBox(), await page.locator(".slides").boundingBox()];
    assert.ok(box.width <= slide.width + 1 && box.y + box.height <= slide.y + slide.height, JSON.stringify(box));
  }
});

test("every model is wholly on screen on a slide with no heading", async (t) => {
  const { page } = await openSlide(t, "sample");
  await page.keyboard.press("End");
  const { element, set, press } = getControls(page, page.locator("mle-explorer").last());
  for (const model of MODELS) {
    await set("model", model).then(() => press("Estimate MLE"));
    const { y, height } = await element.boundingBox();
    assert.ok(y + height <= page.viewportSize().height, `${model} ends at ${y + height}`);
  }
});

test("nothing scrolls in the lecture at 1280 × 720", async (t) => {
  const page = await visitPage(t, `${address}lecture.html`, { viewport: { width: 1280, height: 720 } });
  const slides = await page.locator("section:has(> mle-explorer)").all();
  assert.equal(slides.length, 6);
  for (const [index, slide] of slides.entries()) {
    await page.evaluate((target) => Reveal.slide(target), index);
    const { element, waitForFrames } = getControls(page, slide.locator("mle-explorer"));
    await element.locator(".pane").first().waitFor().then(waitForFrames).then(waitForFrames);
    const [box, deck] = [await element.boundingBox(), await page.locator(".slides").boundingBox()];
    assert.ok(
      box.y >= 0 && box.y + box.height <= deck.y + deck.height,
      `Slide ${index + 1} ends at ${box.y + box.height}`,
    );
    assert.ok(
      await element
        .locator(".pane, .scroller")
        .evaluateAll((parts) => parts.every((part) => part.scrollHeight <= part.clientHeight + 2)),
    );
    assert.equal(await element.getByRole("alert").count(), 0);
    if (process.env.SCREENSHOT_DIRECTORY)
      await page.screenshot({ path: join(process.env.SCREENSHOT_DIRECTORY, `slide-${index + 1}.png`) });
  }
});

test("a link from a slide opens on that slide, in a new tab and in the open one", async (t) => {
  for (const [route, index] of [
    ["coins", 1],
    ["4", 2],
  ]) {
    const page = await visitPage(t, `${address}slides.html#/${route}`, { viewport: { width: 1920, height: 1080 } });
    const findWidget = (tab) => getControls(tab, tab.locator("mle-explorer").nth(index));
    const { button, set, element, waitForFrames, sample } = findWidget(page);
    await button("Refresh").waitFor();
    await set("data", "H T T").then(() => set("tab", "share"));
    await button("Copy link").dispatchEvent("click");
    const link = await element.getByLabel("Ready to paste").inputValue();
    const expected = [await page.evaluate("Reveal.getIndices().h"), [1, 0, 0]];
    await set("data", "H");
    await page.evaluate("Reveal.slide(0)");
    await page.goto(link).then(waitForFrames);
    assert.deepEqual([await page.evaluate("Reveal.getIndices().h"), await sample()], expected);
    const newTab = await visitPage(t, link);
    await findWidget(newTab).button("Refresh").waitFor();
    assert.deepEqual([await newTab.evaluate("Reveal.getIndices().h"), await findWidget(newTab).sample()], expected);
  }
});
