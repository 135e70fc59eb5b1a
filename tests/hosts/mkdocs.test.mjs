// Real MkDocs Material, with instant navigation and a palette toggle.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { ensureCondaEnvironment, run } from "../../scripts/tools.mjs";
import { getControls, openWidget, visitPage } from "../browser/support.mjs";
import { assertDraws, assertFollowsTheme, readBuiltFile, createProject, publishDirectory } from "./support.mjs";

const mkdocs = join(ensureCondaEnvironment("mkdocs-material", ["mkdocs-material=9"]), "bin/mkdocs");
const COINS = `data="H H H T H"`;
const formatLesson = (attributes, script = "") =>
  `# Lesson\n\n${script}<div><mle-explorer ${attributes}></mle-explorer></div>`;
const cwd = createProject("mkdocs", {
  "docs/mle-explorer.js": readBuiltFile("mle-explorer.js"),
  "docs/index.md": formatLesson(COINS),
  "docs/second.md": formatLesson(`data="H T T T"`),
  // Instant navigation runs a script in a page again.
  "docs/third.md": formatLesson(`data="H T"`, `<script src="../mle-explorer.js"></script>\n`),
});
const address = await publishDirectory(join(cwd, "site"));
createProject("mkdocs", {
  "mkdocs.yml": `
    site_name: Course
    site_url: ${address}
    nav: [First: index.md, Second: second.md, Third: third.md]
    extra_javascript: [mle-explorer.js]
    theme:
      name: material
      font: false
      features: [navigation.instant]
      palette:
        - { scheme: default, toggle: { icon: material/brightness-7, name: Switch to dark } }
        - { scheme: slate, toggle: { icon: material/brightness-4, name: Switch to light } }`,
});
run(mkdocs, ["build", "--quiet"], { cwd });
const WIDE = { viewport: { width: 1700, height: 1000 } };

test("each page's widget works after instant navigation", async (t) => {
  const page = await visitPage(t, address, WIDE);
  const widget = getControls(page);
  await page.waitForLoadState("networkidle");
  await page.evaluate(() => (window.neverReloaded = true));
  for (const [name, p] of Object.entries({ Second: 0.25, Third: 0.5, First: 0.8 })) {
    await page.locator(".md-nav--primary").getByRole("link", { name }).click();
    await page.waitForFunction((value) => document.querySelector("mle-explorer")?.result?.estimate.p === value, p);
    await assertDraws(widget);
  }
  assert.ok(await page.evaluate(() => window.neverReloaded));
});

test("the widget follows the palette toggle", async (t) => {
  const page = await visitPage(t, address, WIDE);
  await assertFollowsTheme(getControls(page), () => page.locator("label[title^='Switch to']:visible").click());
});

test("the theme's large rem does not change the widget's size", async (t) => {
  const page = await visitPage(t, address, WIDE);
  assert.equal(await page.evaluate(() => getComputedStyle(document.documentElement).fontSize), "22px");
  const hosted = getControls(page);
  await assertDraws(hosted);
  const { width } = await hosted.element.boundingBox();
  const font = await hosted.element.evaluate((element) => getComputedStyle(element).fontFamily);
  const plain = await openWidget(t, `${COINS} style='width: ${width}px; font-family: ${font}'`);
  const measureSizes = async ({ element, button, plot }) =>
    (await Promise.all([element, button("Refresh"), plot("data")].map((part) => part.boundingBox()))).map((box) =>
      [box.width, box.height].map(Math.round),
    );
  assert.deepEqual(await measureSizes(hosted), await measureSizes(plain));
});
