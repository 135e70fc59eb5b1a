// Nothing that a student made is lost: not to a typo, a large paste, a reload or a trap.
import assert from "node:assert/strict";
import { test } from "node:test";
import { getControls, openPage, openWidget } from "./support.mjs";

const DATA_TAB = `model="normal" tab="data"`;
const getTextArea = ({ element }) => element.locator("textarea[name=data]");
const waitUntilReady = ({ element }) => element.evaluate((widget) => widget.ready);
const uploadFile = ({ element }, contents) =>
  element.locator("input[type=file]").setInputFiles({ name: "data.csv", mimeType: "", buffer: Buffer.from(contents) });

async function chooseLossScale({ press }) {
  for (const name of ["Explore", "loss", "Your data"]) await press(name);
}

/** Reloads the page, and gives whether it warned first. */
async function reloadPage(widget) {
  let hasWarned = false;
  const acceptWarning = (dialog) => ((hasWarned = true), dialog.accept());
  widget.page.on("dialog", acceptWarning);
  await widget.page.reload();
  widget.page.off("dialog", acceptWarning);
  await waitUntilReady(widget);
  return hasWarned;
}

test("Ctrl+Z undoes typing pause by pause, then an upload, and the buttons do not move", async (t) => {
  const widget = await openWidget(t, DATA_TAB);
  const { page, button, waitForFrames } = widget;
  const textArea = getTextArea(widget);
  await uploadFile(widget, "1 2");
  await textArea.click();
  await page.keyboard.press("Control+End");
  await page.keyboard.type(" 35");
  await page.waitForTimeout(900);
  await page.keyboard.type(" 4o");
  const undoBox = await button("Undo").boundingBox();
  const pressKeys = (keys) =>
    page.keyboard
      .press(keys)
      .then(waitForFrames)
      .then(() => textArea.inputValue());
  for (const expected of ["1 2 35", "1 2", ""]) assert.equal(await pressKeys("Control+z"), expected);
  assert.equal(await pressKeys("Control+Shift+z"), "1 2");
  assert.equal(await pressKeys("Control+y"), "1 2 35");
  assert.deepEqual(await widget.sample(), [1, 2, 35]);
  assert.deepEqual(await button("Undo").boundingBox(), undoBox);
});

test("a large paste stays out of the text box, where no key can replace it", async (t) => {
  const widget = await openWidget(t, DATA_TAB);
  const textArea = getTextArea(widget);
  await textArea.click();
  await widget.page.keyboard.insertText("1.5\n2.5\n".repeat(50_000)).then(widget.waitForFrames);
  await widget.page.keyboard.press("7");
  await textArea.blur().then(widget.waitForFrames);
  assert.match(await textArea.inputValue(), /^1\.5\n2\.5[^]{0,300}$/);
  assert.equal((await widget.result()).n, 100_000);
  await widget.press("Clear");
  assert.deepEqual([await textArea.inputValue(), await textArea.isEditable()], ["", true]);
  await widget.press("Undo");
  assert.equal((await widget.result()).n, 100_000);
});

test("a workbook leaves the typed text, and a question is answered by a button", async (t) => {
  const widget = await openWidget(t, DATA_TAB);
  await getTextArea(widget).fill("1 2 3");
  await uploadFile(widget, "PK\x03\x04\0\0");
  await widget.element.getByRole("alert").waitFor();
  assert.equal(await getTextArea(widget).inputValue(), "1 2 3");
  await uploadFile(widget, "name,score\r\nAl,12\r\nBo,15\r\nTotal,27\r\n");
  await widget.press("Leave out line 4");
  assert.deepEqual(await widget.sample(), [12, 15]);
  assert.equal(await widget.page.evaluate(() => document.activeElement.localName), "mle-explorer");
  await widget.element.getByLabel("Use line 2").uncheck();
  assert.deepEqual(await widget.sample(), [15]);
});

test("own data and their view survive a reload and Back, per element, until the attributes change", async (t) => {
  const markup = `<mle-explorer ${DATA_TAB}></mle-explorer>`;
  const script = `<script>document.querySelector("mle-explorer").setAttribute("level", window.name || 0.9)</script>`;
  const page = await openPage(t, markup + markup + script);
  const widget = { page, ...getControls(page) };
  const getState = () => widget.element.evaluate((element) => element.state);
  await chooseLossScale(widget);
  await getTextArea(widget).pressSequentially("4 5 9 1x");
  const expectedState = await getState();
  assert.equal(await reloadPage(widget), false);
  assert.equal(await getState(), expectedState);
  assert.deepEqual(await getControls(page, page.locator("mle-explorer").last()).sample(), []);
  await page.goto("about:blank");
  await page.goBack().then(() => waitUntilReady(widget));
  assert.equal(await getTextArea(widget).inputValue(), "4 5 9 1x");
  await page.evaluate(() => (window.name = "0.8"));
  await reloadPage(widget);
  assert.equal(await getTextArea(widget).inputValue(), "");
});

test("leaving warns only if own text could not be stored", async (t) => {
  const widget = await openWidget(t, `${DATA_TAB} data="1 2 3"`);
  const refuseStorage = () =>
    widget.page.evaluate(() => {
      Storage.prototype.setItem = () => {
        throw new DOMException("Full", "QuotaExceededError");
      };
    });
  await refuseStorage().then(() => chooseLossScale(widget));
  assert.equal(await reloadPage(widget), false);
  await refuseStorage();
  await getTextArea(widget).pressSequentially("4");
  assert.equal(await reloadPage(widget), true);
});

test("a trap keeps the text, spares other widgets, and ends with Restart", async (t) => {
  const page = await openPage(
    t,
    `<mle-explorer ${DATA_TAB}></mle-explorer><mle-explorer animate="off"></mle-explorer>`,
  );
  const [widget, other] = (await page.locator("mle-explorer").all()).map((element) => getControls(page, element));
  await chooseLossScale(widget);
  await page.waitForTimeout(500);
  // The error unwinds through the core as a trap does.
  await page.evaluate(() => {
    const { stroke } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.stroke = () => {
      CanvasRenderingContext2D.prototype.stroke = stroke;
      throw new WebAssembly.RuntimeError("unreachable");
    };
  });
  await getTextArea(widget).fill("4 5 9");
  await widget.button("Restart").waitFor();
  assert.equal(await widget.element.getByLabel("Your data").inputValue(), "4 5 9");
  await other.press("Estimate MLE");
  assert.equal((await other.result()).n, 10);
  assert.equal(await page.evaluate(async () => (await MleExplorer.fit({ model: "bernoulli", data: "H T" })).n), 2);
  await widget.press("Restart");
  await widget.plot("data").waitFor();
  assert.deepEqual(await widget.sample(), [4, 5, 9]);
  await widget.press("Explore");
  assert.equal(await widget.button("loss").getAttribute("aria-pressed"), "true");
});
