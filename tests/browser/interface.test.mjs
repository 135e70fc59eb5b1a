// The JavaScript members, the element's life cycle, and the files that the build writes.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { root } from "../../scripts/tools.mjs";
import { assertClose, measureInk, openPage, openWidget, visitPage } from "./support.mjs";

const readText = (path) => readFileSync(join(root, path), "utf8");

test("the script is ASCII, and no larger than docs/speed.md says", () => {
  const script = readText("dist/mle-explorer.js");
  const ceiling = Number(
    readText("docs/speed.md")
      .match(/CI refuses more than ([\d,]+)/)[1]
      .replaceAll(",", ""),
  );
  assert.equal(Buffer.byteLength(script), script.length);
  assert.ok(gzipSync(script, { level: 9 }).length <= ceiling);
});

test("the demo page works from disk, and every widget of its tour draws", async (t) => {
  const page = await visitPage(t, pathToFileURL(join(root, "index.html")).href);
  await page.evaluate(() =>
    Promise.all([...document.querySelectorAll("mle-explorer")].map((element) => element.ready)),
  );
  const plots = await page.locator("canvas").all();
  assert.ok(plots.length >= 11);
  for (const plot of plots) {
    await plot.scrollIntoViewIfNeeded();
    assert.ok((await measureInk(plot, "muted")).count > 50);
  }
  assert.equal(await page.getByRole("alert").count(), 0);
});

test("fit matches the reference estimates in WebAssembly too", async (t) => {
  const page = await openPage(t, "");
  for (const { name, model, known, data, expect } of JSON.parse(readText("tests/reference/fits.json"))) {
    const result = await page.evaluate((options) => MleExplorer.fit(options), { model, known, data });
    assert.equal(result.estimate === null, "noEstimate" in expect, name);
    for (const [parameter, [low, high]] of Object.entries(expect.profileInterval ?? {})) {
      assertClose(result.estimate[parameter], expect.estimate[parameter], 1e-6 * (high - low), name);
      assertClose(result.profileInterval[parameter][1], high, 1e-4 * (high - low), name);
    }
  }
});

test("fit takes arrays of every kind, and names what it refuses", async (t) => {
  const page = await openPage(t, "");
  const outcomes = await page.evaluate(() =>
    Promise.all(
      [
        { model: "normal", data: new Float32Array([1, NaN, 3]) },
        { model: "normal", data: [1, null, "3"] },
        { model: "bernoulli", data: [true, false, true, true] },
        { model: "bernoulli", data: ["H", "T", "H", "H"], prior: "p ~ beta(2, 2)" },
        {
          model: "logistic",
          data: [
            [1, "no"],
            [2, "yes"],
            [3, "no"],
            [4, "yes"],
          ],
          known: { slope: 0 },
        },
        { model: "normal", data: "a,b\n1,2\n3,8", column: "b" },
        { model: "gauss", data: [1] },
        { model: "normal", data: [1, Infinity] },
        { model: "normal", data: ["oops", 1, 2] },
        { model: "poisson", data: [1, 2.5] },
        { model: "linear", data: [[1, 2], [3]] },
        { model: "binomial", data: [1] },
        { model: "normal", data: [1], known: { sigma: -1 } },
        { model: "normal", data: new Float64Array(1_000_001) },
        { model: "normal" },
      ].map((options) =>
        MleExplorer.fit(options).then(
          ({ skipped, estimate }) => [skipped, Object.values(estimate)[0]],
          (error) => error instanceof Error && error.message,
        ),
      ),
    ),
  );
  assert.deepEqual(outcomes.slice(0, 6), [
    [1, 2],
    [1, 2],
    [0, 0.75],
    [0, 0.75],
    [0, 0],
    [0, 5],
  ]);
  const causes = [/gauss/, /inf/, /oops/, /2\.5/, /Item 2/, /trials/, /sigma/, /1,000,000/, /data must be/];
  causes.forEach((cause, index) => assert.match(outcomes[6 + index], cause));
});

test("repeat is reproducible, agrees with theory and states its limit", async (t) => {
  const page = await openPage(t, "");
  const options = { model: "normal", params: { mu: 3 }, known: { sigma: 2 }, size: 16, replicates: 20_000, seed: 1 };
  const repeat = (input) => page.evaluate((passed) => MleExplorer.repeat(passed), input);
  const result = await repeat(options);
  assert.deepEqual(await repeat(options), result);
  assertClose(result.mean.mu, 3, 0.015);
  assertClose(result.sd.mu, 0.5, 0.01);
  assertClose(result.coverage.wald.mu, 0.95, 0.007);
  await assert.rejects(repeat({ ...options, replicates: 1_000_001 }), /1,000,000/);
});

test("each seed gives the sample that it always has", async (t) => {
  const { element, set, sample } = await openWidget(t, `seed="2027" sample-size="4" animate="off"`);
  for (const [model, expected] of Object.entries(JSON.parse(readText("tests/fixtures/samples.json")))) {
    const [name, params = ""] = model.split(": ");
    await set("model", name);
    await set("params", params);
    await element.evaluate((widget) => widget.estimate());
    assert.deepEqual(await sample(), expected, model);
  }
});

test("mle-change bubbles at most once a frame, and estimate() settles when stopped", async (t) => {
  const { page } = await openWidget(t, `animate="off"`);
  const observed = await page.evaluate(async () => {
    const [element, sizes] = [document.querySelector("mle-explorer"), []];
    const waitForFrame = () => new Promise(requestAnimationFrame);
    await waitForFrame().then(waitForFrame);
    document.addEventListener("mle-change", (event) => sizes.push(event.detail.n));
    for (let press = 0; press < 5; press++) await element.estimate();
    await waitForFrame().then(waitForFrame);
    const afterPresses = [...sizes];
    element.setAttribute("animate", "on");
    const batch = element.estimate();
    element.stop();
    await batch;
    return { afterPresses, n: element.result.n };
  });
  assert.deepEqual(observed, { afterPresses: [50], n: 51 });
});

test("twenty widgets share one module and are idle; a moved one keeps its state; removed ones free their memory", async (t) => {
  const spy = `<script>
    const { instantiate } = WebAssembly, request = requestAnimationFrame;
    var instances = [], frameCount = 0;
    WebAssembly.instantiate = (...given) => instantiate(...given).then((made) => (instances.push(made), made));
    requestAnimationFrame = (callback) => (frameCount++, request(callback));
  </script>`;
  const page = await openPage(t, spy + `<mle-explorer model="normal" animate="off"></mle-explorer>`.repeat(20));
  const observed = await page.evaluate(async () => {
    const waitForTimeout = (time) => new Promise((resolve) => setTimeout(resolve, time));
    const element = document.querySelector("mle-explorer");
    await element.estimate();
    const { state } = element;
    document.body.append(element);
    element.remove();
    await waitForTimeout(20);
    document.body.append(element);
    await waitForTimeout(500);
    const idleFrom = frameCount;
    await waitForTimeout(300);
    const observed = {
      modules: instances.length,
      idleFrames: frameCount - idleFrom,
      kept: element.state === state,
      sizes: [],
    };
    for (let block = 0; block < 5; block++) {
      for (let round = 0; round < 200; round++) {
        const extra = document.body.appendChild(document.createElement("mle-explorer"));
        for (const widget of [extra, element]) {
          widget.setAttribute("animate", "off");
          widget.setAttribute("sample-size", "2000");
          await widget.estimate();
        }
        element.refresh();
        extra.remove();
        await waitForTimeout(0);
      }
      observed.sizes.push(instances[0].exports.memory.buffer.byteLength);
    }
    return observed;
  });
  assert.deepEqual([observed.modules, observed.idleFrames, observed.kept], [1, 0, true]);
  assert.ok(observed.sizes[4] - observed.sizes[0] <= 65_536, String(observed.sizes));
});
