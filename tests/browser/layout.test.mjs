// Every example in every view fits a slide, a text column and a phone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertClose, getControls, openPage, openWidget } from "./support.mjs";

/** Runs in the page. Visits the menu, the tabs and each tab's switch, so that a new example or view is covered. */
async function listLayoutFaults(element, maxHeight) {
  const [root, faults, visitedViews] = [element.shadowRoot, [], new Set()];
  const selectAll = (selector, parent = root) =>
    [...parent.querySelectorAll(selector)].filter((node) => !node.closest(".viewport"));
  const getBox = (node) => node.getBoundingClientRect();
  const measureDistance = (first, second) =>
    Math.max(getBox(first).bottom, getBox(second).bottom) - Math.min(getBox(first).top, getBox(second).top);
  // `stop` renders at once, which spares waiting for a frame.
  const clickKey = (key) => [selectAll(`[data-key="${key}"]`)[0].click(), element.stop(), element.stop()];

  function checkLayout(name) {
    const report = (isValid, fault) => isValid || faults.push(`${name}: ${fault}`);
    const [frame, strip] = [getBox(element), getBox(selectAll(".strip")[0])];
    report(frame.height <= maxHeight, `${frame.height} px tall`);
    report(document.documentElement.scrollWidth <= innerWidth, "scrolls sideways");
    report(strip.bottom <= frame.bottom, "the strip overflows");
    for (const pane of selectAll(".pane")) {
      visitedViews.add(pane.part[1]);
      report(
        pane.scrollHeight <= pane.clientHeight + 2 && pane.scrollWidth <= pane.clientWidth + 4,
        `${pane.part[1]} overflows`,
      );
    }
    for (const row of selectAll(".bar, .strip, .readings"))
      report(row.scrollWidth <= row.clientWidth + 2, `${row.className} overflows`);
    const plots = selectAll("canvas");
    for (const plot of plots)
      report(getBox(plot).height >= 110, `${plot.dataset.plot} is ${getBox(plot).height} px tall`);
    for (const control of selectAll(".body :is(button, input, select), .bar > * button").filter(
      (node) => !node.closest(".scroller"),
    )) {
      report(
        plots.length === 0 || plots.some((plot) => Math.abs(getBox(control).top - getBox(plot).top) <= 640),
        `${control.outerHTML} is far from the plots`,
      );
      const stops = selectAll(`[data-key="stop="], [data-key="pause="], [data-key="play="]`);
      if (/^(repeat|play|draw|estimate)=/.test(control.dataset.key))
        report(
          stops.some((stop) => measureDistance(stop, control) <= 640),
          `${control.dataset.key} is far from Stop`,
        );
    }
  }

  const menu = root.querySelector(".menu select");
  for (const example of [...menu.querySelectorAll("optgroup option")].map((option) => option.value)) {
    element.setAttribute("example", example);
    element.stop();
    if (root.querySelector(".tab") && element.result.n === 0) await element.estimate();
    checkLayout(example);
    for (const tabKey of selectAll("button.tab").map((tab) => tab.dataset.key)) {
      clickKey(tabKey);
      const viewKeys = selectAll(`[data-key^="view="]`).map((button) => button.dataset.key);
      for (const key of viewKeys.length > 0 ? viewKeys : [tabKey]) {
        clickKey(key);
        checkLayout(`${example} ${key}`);
      }
    }
    await new Promise(requestAnimationFrame);
  }
  return { faults, viewCount: visitedViews.size };
}

for (const [width, maxHeight] of [
  [1000, 640],
  [700, 640],
  [360, 860],
]) {
  test(`at ${width} px, every example in every view is at most ${maxHeight} px tall, with its controls in reach`, async (t) => {
    const { element } = await openWidget(t, `animate="off" seed="1"`, {
      viewport: { width, height: 900 },
      hasTouch: width < 500,
    });
    const { faults, viewCount } = await element.evaluate(listLayoutFaults, maxHeight);
    assert.deepEqual(faults, []);
    assert.ok(viewCount >= 20, String(viewCount));
  });
}

test("a tab does not change the widget's height", async (t) => {
  const { element, press } = await openWidget(t, `model="normal" data="1 2 4 8"`);
  const { height } = await element.boundingBox();
  for (const tab of ["Your data", "Compare", "Climb", "Uncertainty", "Repeat", "Prior", "Share"]) {
    await press(tab);
    assertClose((await element.boundingBox()).height, height, 1, tab);
  }
});

test("the prompt slot shows the page's own markup, and --mle-font-size scales everything", async (t) => {
  const formatWidget = (style) =>
    `<mle-explorer style="${style}" data="H H T" views="likelihood" prompt="Unused"><p slot="prompt">Find <em>it</em></p></mle-explorer>`;
  const page = await openPage(t, formatWidget("width: 500px") + formatWidget("width: 1000px; --mle-font-size: 28px"));
  const [small, large] = (await page.locator("mle-explorer").all()).map((element) => getControls(page, element));
  assert.deepEqual(
    [await small.element.locator("em").isVisible(), await small.element.locator(".prompt").isVisible()],
    [true, false],
  );
  const measureHeights = ({ element, plot, button }) =>
    Promise.all(
      [element, plot("likelihood"), button("Refresh")].map(async (part) => (await part.boundingBox()).height),
    );
  const expectedHeights = await measureHeights(small);
  (await measureHeights(large)).forEach((height, index) => assertClose(height / expectedHeights[index], 2, 0.03));
});

test("--mle-plot-height sets the height of the two plots", async (t) => {
  const { plot } = await openWidget(t, `data="H H T" style="--mle-plot-height: 200px"`);
  for (const name of ["likelihood", "data"]) assertClose((await plot(name).boundingBox()).height, 200, 2);
});

test("the math font stretches a bracket, and no field clips a long number", async (t) => {
  const { page, element } = await openWidget(
    t,
    `model="normal" params="mu=1000000002" guess="mu=1000000002" animate="off"`,
  );
  await element.evaluate((widget) => widget.estimate());
  await page.evaluate(() => document.fonts.ready);
  assert.ok((await element.locator(`mo[stretchy="true"]`).first().boundingBox()).height > 28);
  await getControls(page).openSettings();
  for (const field of await element.locator(".entry input").all())
    assert.ok(await field.evaluate((input) => input.scrollWidth <= input.clientWidth + 1));
});
