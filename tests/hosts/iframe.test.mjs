// dist/mle-explorer.html in a sandboxed iframe, as learning platforms show it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { getControls, visitPage } from "../browser/support.mjs";
import { assertDraws, readBuiltFile, download, createProject, publishDirectory } from "./support.mjs";

// The listener is the one in docs/hosts.md.
const PARENT = `<!doctype html><script>
  addEventListener("message", ({ source, data }) => {
    const frame = [...document.querySelectorAll("iframe")].find((one) => one.contentWindow === source);
    if (frame && data?.subject === "lti.frameResize") frame.height = data.height;
  });
</script>`;

async function openPage(t, query, sandbox = "allow-scripts") {
  const site = createProject("iframe", {
    "mle-explorer.html": readBuiltFile("mle-explorer.html"),
    "index.html": `${PARENT}<iframe sandbox="${sandbox}" width="100%" src="mle-explorer.html?${new URLSearchParams(query)}"></iframe>`,
  });
  const page = await visitPage(t, await publishDirectory(site));
  const widget = getControls(page, page.frameLocator("iframe").locator("mle-explorer"));
  await widget.element.evaluate((element) => element.ready);
  return { page, ...widget };
}

test("query parameters set the attributes, and nothing else", async (t) => {
  const others = { onclick: "this.remove()", style: "display: none", hidden: "" };
  const widget = await openPage(t, {
    model: "normal",
    params: "mu=68 sigma=3",
    known: "",
    "sample-size": 25,
    ...others,
  });
  await widget.press("Estimate MLE").then(widget.waitUntilIdle);
  await assertDraws(widget);
  const { n, estimate } = await widget.result();
  assert.ok(n === 25 && Math.abs(estimate.mu - 68) < 5 && estimate.sigma > 0);
  for (const name of Object.keys(others)) assert.equal(await widget.element.getAttribute(name), null);
});

test("the parent is told the height as it changes", async (t) => {
  const { page, element, set } = await openPage(t, { data: "H H T" });
  const fittedHeight = async () => {
    const { height } = await element.boundingBox();
    await page.waitForFunction((minimum) => {
      const margin = document.querySelector("iframe").height - minimum;
      return margin >= 0 && margin < 8;
    }, height);
    return height;
  };
  const fullHeight = await fittedHeight();
  assert.ok((await set("hide", "toolbar").then(fittedHeight)) < fullHeight - 40);
  assert.equal(await set("hide", "").then(fittedHeight), fullHeight);
});

test("allow-downloads lets the Share tab save files", async (t) => {
  const { page, button } = await openPage(t, { data: "H H T", tab: "share" }, "allow-scripts allow-downloads");
  assert.equal(String((await download(page, button("Download CSV"))).bytes), "y\n1\n1\n0\n");
  assert.match((await download(page, button("Download PNG"))).bytes.toString("latin1"), /^\x89PNG/);
});
