// Accessibility, themes and the device's preferences.
import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { measureInk, openWidget } from "./support.mjs";

const VIEWS = `likelihood editor ranking quantiles candidates area slices underflow optimizer interval tests history
  estimates coverage estimators posterior validation coefficients export`.split(/\s+/);

for (const theme of ["light", "dark"]) {
  test(`axe finds nothing in any view, in ${theme}`, async (t) => {
    const { page, set } = await openWidget(t, `theme="${theme}" animate="off"`);
    await page.evaluate(axe.source);
    for (const example of ["popcorn", "three-coins", "biased-variance", "ridge"]) {
      await set("example", example);
      for (const tab of VIEWS) {
        await set("tab", tab);
        const { violations } = await page.evaluate(() =>
          axe.run("mle-explorer", { rules: { "target-size": { enabled: true } } }),
        );
        assert.deepEqual(
          violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
          [],
          `${example} ${tab}`,
        );
      }
    }
  });
}

test("the keyboard reaches every control, with a visible focus", async (t) => {
  const { page, element } = await openWidget(t, `example="three-coins"`);
  const controls = await element
    .locator(":is(button, input, select, summary, [tabindex='0']):not(:disabled):visible")
    .count();
  for (let stop = 0; stop < controls; stop++) {
    await page.keyboard.press("Tab");
    assert.equal(
      await element.evaluate(
        ({ shadowRoot: { activeElement } }) =>
          getComputedStyle(activeElement.closest(".menu") ?? activeElement).outlineStyle,
      ),
      "solid",
    );
  }
});

test("plots describe themselves, and a result is announced once, when it has settled", async (t) => {
  const { page, element, plot } = await openWidget(t, `params="p=1" sample-size="30"`);
  const status = page.getByRole("status");
  await status.filter({ hasText: "n = 0" }).waitFor();
  await status.evaluate((region) => {
    window.heard = [];
    new MutationObserver(() => heard.push(region.textContent)).observe(region, {
      subtree: true,
      characterData: true,
      childList: true,
    });
  });
  await element.evaluate((widget) => widget.estimate());
  await status.filter({ hasText: "n = 30" }).waitFor();
  assert.equal(await page.evaluate(() => heard.length), 1);
  assert.match(await plot("likelihood").getAttribute("aria-label"), /n = 30\. MLE: p ≈ 1\./);
  assert.match(await plot("data").getAttribute("aria-label"), /30 observations/);
});

test("the plots follow the page's theme and its CSS variables", async (t) => {
  const { page, element, plot } = await openWidget(t, `data="H T H"`);
  await page.evaluate(() => (document.body.style.color = "oklch(95% 0 0)"));
  await page.locator(".frame.dark").waitFor();
  assert.ok((await measureInk(plot("likelihood"), "likelihood")).count > 300);
  await element.evaluate((widget) => widget.style.setProperty("--mle-likelihood", "lime"));
  while ((await measureInk(plot("likelihood"), "likelihood")).count < 300) await page.waitForTimeout(50);
});

test("reduced motion lands a batch at once; forced colours and print keep the plots", async (t) => {
  const { page, element, plot, waitForFrames, button } = await openWidget(t, "", {
    reducedMotion: "reduce",
    forcedColors: "active",
  });
  assert.equal(await element.evaluate((widget) => (widget.estimate(), widget.result.n)), 10);
  await page.emulateMedia({ media: "print" });
  await waitForFrames();
  assert.ok((await measureInk(plot("likelihood"), "estimate")).count > 300);
  assert.equal(await button("Refresh").count(), 0);
});

test("full screen enlarges the type, and canvases match the pixel ratio", async (t) => {
  const { page, press, plot } = await openWidget(t, `data="H T H"`, {
    viewport: { width: 1920, height: 1080 },
    deviceScaleFactor: 1.5,
  });
  await press("Full screen");
  await page.waitForFunction(() => document.fullscreenElement);
  await press("Estimate MLE");
  const { type, ratio } = await plot("data").evaluate((canvas) => ({
    type: parseFloat(getComputedStyle(canvas).fontSize),
    ratio: canvas.width / canvas.getBoundingClientRect().width,
  }));
  assert.ok(type > 22 && Math.abs(ratio - 1.5) < 0.01, `${type} px at ${ratio}`);
});

test("the focus stays in the widget after Reveal, Stop, Play, Undo and a change of view", async (t) => {
  const { page, element, button, set, waitForFrames } = await openWidget(t, `example="five-flips"`);
  const pressByKey = async (name) => {
    await button(name).press("Enter").then(waitForFrames);
    return element.evaluate(
      ({ shadowRoot: { activeElement } }) => activeElement?.dataset.plot ?? activeElement?.textContent.trim(),
    );
  };
  assert.equal(await pressByKey("Reveal"), "likelihood");
  await set("tab", "climb");
  assert.equal(await pressByKey("Play"), "Pause");
  assert.equal(await pressByKey("Stop"), "Stop");
  await set("tab", "uncertainty");
  assert.equal(await pressByKey("Tests"), "Tests");
  await button("Undo").focus();
  for (let count = 0; count < 9; count++) await page.keyboard.press("Enter").then(waitForFrames);
  assert.equal(await element.evaluate(({ shadowRoot }) => shadowRoot.activeElement.title), "Undo");
});

test("arrow keys move through the examples, and the prompt comes into view", async (t) => {
  const { page, result, waitForFrames } = await openWidget(t, "", { viewport: { width: 1000, height: 100 } });
  await page.getByLabel("Examples").focus();
  const sizes = [];
  for (let count = 0; count < 3; count++)
    sizes.push((await page.keyboard.press("ArrowDown").then(waitForFrames).then(result)).n);
  assert.deepEqual(sizes, [1, 10, 20]);
  const { y, height } = await page.locator(".prompt").boundingBox();
  assert.ok(y >= 0 && y + height <= 101);
});

test("a plot is drawn again when its context is restored", async (t) => {
  const { plot, waitForFrames } = await openWidget(t, `data="H T H"`);
  await waitForFrames();
  await plot("likelihood").evaluate((canvas) => {
    canvas.getContext("2d").reset();
    canvas.dispatchEvent(new Event("contextrestored"));
  });
  await waitForFrames();
  assert.ok((await measureInk(plot("likelihood"), "likelihood")).count > 300);
});
