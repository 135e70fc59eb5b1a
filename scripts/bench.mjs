// Times every model and tab in Chromium, through the controls and the API, and prints the size.
// Name models to time only those: `npm run bench -- normal cauchy`. BUILT=1 skips the build.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { ensureChromium, root } from "./tools.mjs";

if (!process.env.BUILT) await import("./build.mjs");
ensureChromium();
const { chromium } = await import("playwright-core");
const script = readFileSync(join(root, "dist/mle-explorer.js"), "utf8");
const jobs = readFileSync(join(root, "scripts/bench-jobs.js"), "utf8");
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM || undefined });
const SIZES = [10, 1000, 100_000, 1_000_000];

/** Runs one of bench-jobs.js in a page of its own. */
async function runJob(job, jobArguments, slowdown = 1) {
  const page = await browser.newPage({ viewport: { width: 1100, height: 1600 } });
  await page.addScriptTag({ content: jobs });
  if (job !== "startUp") await page.addScriptTag({ content: script });
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Emulation.setCPUThrottlingRate", { rate: slowdown });
  const timings = await page.evaluate(([name, values]) => globalThis.jobs[name](...values), [job, jobArguments]);
  await page.close();
  return timings;
}

async function printTable(title, rows) {
  const timings = {};
  for (const [name, ...job] of rows) timings[name] = await runJob(...job);
  console.log(`\n${title}`);
  console.table(timings);
}

const models = process.argv.length > 2 ? process.argv.slice(2) : await runJob("models", []);
const listJobsBySize = (job, list) => list.flatMap((model) => SIZES.map((n) => [`${model} ${n}`, job, [model, n]]));
await printTable(
  "Start-up, ms",
  [1, 20].map((count) => [`${count} widgets`, "startUp", [script, count]]),
);
await printTable("Main view, ms", listJobsBySize("mainView", models));
await printTable(
  "Dragging at n = 1,000 on a CPU four times slower, ms a frame",
  models.map((model) => [model, "slowDrag", [model], 4]),
);
await printTable(
  "Each tab: longest frame while each of its views opens and works / a frame of dragging, ms",
  listJobsBySize("tabs", models),
);
await printTable(
  "MleExplorer.repeat, µs a replicate",
  models.map((model) => [model, "repeat", [model]]),
);
await printTable(
  "Reading text, ms",
  SIZES.map((n) => [n, "reading", [n]]),
);
await browser.close();
console.log(`\ndist/mle-explorer.js: ${script.length} bytes, ${gzipSync(script, { level: 9 }).length} gzipped`);
