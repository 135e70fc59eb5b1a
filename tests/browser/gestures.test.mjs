// Mouse, touch and keyboard on the plots, and bringing one's own data.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertClose, measureInk, openWidget } from "./support.mjs";

async function getPagePoint(plot, across, down) {
  await plot.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await plot.boundingBox();
  return [x + across * width, y + down * height];
}

test("every example plays by mouse, touch and keyboard", async (t) => {
  const { page, element, plot, result, waitForFrames, press } = await openWidget(t, `animate="off" seed="1"`, {
    hasTouch: true,
  });
  const names = await page
    .getByLabel("Examples")
    .locator("optgroup option")
    .evaluateAll((options) => options.map((option) => option.value));
  assert.ok(names.length >= 30);
  for (const name of names) {
    await page.getByLabel("Examples").selectOption(name);
    await waitForFrames();
    await press("Explore");
    if ((await result()).n === 0) await press("Estimate MLE");
    const guesses = new Set();
    for (const gesture of [
      async () => page.mouse.click(...(await getPagePoint(plot("likelihood"), 0.4, 0.5))),
      async () => page.touchscreen.tap(...(await getPagePoint(plot("likelihood"), 0.65, 0.6))),
      () => plot("likelihood").press("Shift+ArrowRight"),
    ]) {
      await gesture();
      guesses.add(JSON.stringify((await result()).guess));
    }
    assert.ok(guesses.size === 3 && !guesses.has("null"), name);
    assert.equal(await element.getByRole("alert").count(), 0, name);
  }
});

test("a typed guess draws stems, and a chip and its point light each other", async (t) => {
  const { page, plot, waitForFrames, text } = await openWidget(t, `model="normal" known="sigma" data="-2 0 2"`);
  await page.getByLabel("Your guess of μ", { exact: true }).fill("1");
  await waitForFrames();
  assert.match(await text(".formula"), /−5\.42[^]*−1\.42[^]*−1\.42[^]*−8\.26/);
  const plain = await measureInk(plot("data"), "guess");
  await page.locator(".chip").nth(1).hover();
  await waitForFrames();
  assert.ok((await measureInk(plot("data"), "guess")).count > plain.count + 80);
  const { height } = await plot("data").boundingBox();
  await page.mouse.move(...(await getPagePoint(plot("data"), 0.54, 1 - 42 / height)));
  assert.equal(await page.locator(".chip.lit").getAttribute("title"), "x₂ = 0");
});

test("on a phone, a swipe over a plot scrolls the page and leaves the guess alone, but the handle drags", async (t) => {
  const phone = { viewport: { width: 360, height: 500 }, hasTouch: true, isMobile: true };
  const { page, plot, result } = await openWidget(t, `data="H H T H" guess="p=0.5"`, phone);
  const devtools = await page.context().newCDPSession(page);
  const dispatchSwipe = async ([x, y], across, down) => {
    const dispatchTouch = (type, touchPoints) => devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
    await dispatchTouch("touchStart", [{ x, y }]);
    for (let step = 1; step <= 8; step++)
      await dispatchTouch("touchMove", [{ x: x + (across * step) / 8, y: y + (down * step) / 8 }]);
    await dispatchTouch("touchEnd", []);
  };
  const handle = await measureInk(plot("likelihood"), "guess");
  await dispatchSwipe(await getPagePoint(plot("likelihood"), 0.56, handle.y), 60, 70);
  assert.ok((await result()).guess.p > 0.65);
  const { guess } = await result();
  await dispatchSwipe(await getPagePoint(plot("likelihood"), 0.25, 0.6), 0, -120);
  await page.waitForFunction(() => scrollY > 40);
  assert.deepEqual((await result()).guess, guess);
});

test("typed, chosen and dropped data are read, and a fault keeps the text", async (t) => {
  const { page, press, plot, sample, result, waitForFrames } = await openWidget(t, `model="normal"`);
  await press("Your data");
  const box = page.getByLabel("Type, paste or drop");
  await box.pressSequentially("3, 5, NA, 7");
  assert.deepEqual([await sample(), (await result()).skipped], [[3, 5, 7], 1]);
  await page.mouse.click(...(await getPagePoint(plot("data"), 0.45, 0.4)));
  await waitForFrames();
  assert.equal((await sample()).length, 4);
  await press("Undo");
  await box.fill("3\n5x\n7");
  await box.blur();
  await page.getByRole("alert").filter({ hasText: "Line 2: “5x”" }).waitFor();
  assert.deepEqual([await box.inputValue(), await sample()], ["3\n5x\n7", [3, 5, 7]]);

  const buffer = Buffer.from("\ufeffLänge\tMasse\r\n1,5\t10\r\n2,5\t30\r\n", "utf16le");
  await page.getByLabel("Choose a file").setInputFiles({ name: "data.tsv", mimeType: "text/plain", buffer });
  await page.getByLabel("Role of “Länge”").selectOption({ label: "Data" });
  assert.deepEqual(await sample(), [1.5, 2.5]);

  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["1 2 9"], "data.txt"));
    return transfer;
  });
  await box.dispatchEvent("drop", { dataTransfer });
  await page.getByText("3 observations read").waitFor();
  await page.getByLabel("Model", { exact: true }).selectOption("laplace");
  await waitForFrames();
  assertClose((await result()).estimate.location, 2, 0);
});
