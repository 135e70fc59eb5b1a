// The three buttons and the fields beside them, pressed for real, and what the canvases then hold.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertClose, getControls, measureInk, openPage, openWidget } from "./support.mjs";

for (const model of ["bernoulli", "normal"]) {
  test(`${model}: Estimate draws, Stop keeps and Refresh clears`, async (t) => {
    const { page, press, waitUntilIdle, result, sample, plot, button, openSettings } = await openWidget(
      t,
      `model="${model}" seed="1"`,
    );
    assert.equal(await button("Draw 10 observations").count(), 1);
    assert.ok((await measureInk(plot("data"), "truth")).count > 50);
    assert.equal((await measureInk(plot("likelihood"), "likelihood")).count, 0);

    await press("Estimate MLE");
    await waitUntilIdle();
    const first = await sample();
    assert.equal(first.length, 10);
    assertClose(Object.values((await result()).estimate)[0], first.reduce((sum, x) => sum + x) / 10, 1e-12);
    for (const role of ["likelihood", "estimate", "truth"])
      assert.ok((await measureInk(plot("likelihood"), role)).count > 60, role);
    for (const role of ["data", "estimate", "truth"])
      assert.ok((await measureInk(plot("data"), role)).count > 60, role);

    await openSettings();
    await page.getByLabel("Keep sampling").check();
    await press("Estimate MLE");
    await page.waitForFunction(() => document.querySelector("mle-explorer").result.n > 25);
    await press("Stop");
    const kept = await sample();
    await page.waitForTimeout(200);
    assert.deepEqual(await sample(), kept);
    assert.deepEqual(kept.slice(0, 10), first);

    await press("Refresh");
    assert.equal((await result()).n, 0);
    assert.equal((await measureInk(plot("likelihood"), "likelihood")).count, 0);
  });
}

test("the estimate's mark stands where the estimate is", async (t) => {
  const { set, plot } = await openWidget(t, `data="H T T T T" hide="interval"`);
  const left = await measureInk(plot("likelihood"), "estimate");
  await set("data", "H H H H T");
  const right = await measureInk(plot("likelihood"), "estimate");
  assertClose(left.x, 0.28, 0.07);
  assertClose(right.x, 0.8, 0.07);
});

test("all heads, all tails and one value draw a curve and say why it looks so", async (t) => {
  for (const attributes of [`data="HHHH"`, `data="TTTT"`, `data="H"`, `model="normal" data="4.2"`]) {
    const { plot, text } = await openWidget(t, attributes);
    assert.ok((await measureInk(plot("likelihood"), "likelihood")).count > 100, attributes);
    assert.match(await text(".sentence"), /the same|just one|no spread/);
  }
});

test("an impossible value is explained beside its field, and the sample stays", async (t) => {
  const { page, press, sample, result } = await openWidget(t, `animate="off"`);
  await press("Estimate MLE");
  const [before, field] = [await sample(), page.getByLabel("True probability")];
  await field.fill("");
  await page.getByRole("alert").filter({ hasText: "Enter a number" }).waitFor();
  await field.pressSequentially("1.5");
  await field.press("Enter");
  await page.getByRole("alert").filter({ hasText: "between 0 and 1" }).waitFor();
  assert.deepEqual(await sample(), before);
  await field.fill("1");
  await press("Estimate MLE");
  assert.deepEqual(
    [(await result()).n, (await result()).estimate.p, await page.getByRole("alert").count()],
    [10, 1, 0],
  );
});

test("a seed gives one sample, animated or not, and widgets do not share state", async (t) => {
  const formatWidget = (more) => `<mle-explorer model="normal" seed="9" ${more}></mle-explorer>`;
  const page = await openPage(t, formatWidget("") + formatWidget(`animate="off"`) + formatWidget(""));
  const [animated, instant, untouched] = [0, 1, 2].map((index) =>
    getControls(page, page.locator("mle-explorer").nth(index)),
  );
  await Promise.all([animated, instant].map(({ element }) => element.evaluate((one) => one.estimate())));
  assert.deepEqual(await animated.sample(), await instant.sample());
  assert.deepEqual([(await instant.result()).n, (await untouched.result()).n], [10, 0]);
});

test("the layout holds still as data arrive, fits a slide, and never scrolls sideways", async (t) => {
  for (const width of [1280, 360, 320]) {
    const { page, element, press, set } = await openWidget(t, `model="normal" animate="off" seed="1"`, {
      viewport: { width, height: 720 },
    });
    const { height } = await element.boundingBox();
    for (const size of ["1", "9", "1000"]) {
      await set("sample-size", size);
      await press("Estimate MLE");
      assertClose((await element.boundingBox()).height, height, 1, `height at ${width} px`);
    }
    await set("model", "linear");
    await press("Estimate MLE");
    assert.ok(width < 1280 || (await element.boundingBox()).height <= 720);
    for (const example of ["popcorn", "biased-variance", "ridge", "outlier", "more-data", "two-peaks"]) {
      await element.evaluate((one) => one.removeAttribute("model"));
      await set("example", example);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width, example);
    }
  }
});
