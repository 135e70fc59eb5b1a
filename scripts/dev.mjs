// Serves the demo page with a debug build, and rebuilds whenever a source file changes.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { watch } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { serveDemo } from "./demo.mjs";
import { root } from "./tools.mjs";

/** Milliseconds in which the several writes of one save arrive. */
const DEBOUNCE_DELAY = 100;
let [isStale, isBuilding] = [false, false];

async function requestBuild() {
  isStale = true;
  if (isBuilding) return;
  isBuilding = true;
  while (isStale) {
    await sleep(DEBOUNCE_DELAY);
    isStale = false;
    const child = spawn(process.execPath, ["scripts/build.mjs", "--dev"], { cwd: root, stdio: "inherit" });
    const [exitCode] = await once(child, "exit");
    console.log(exitCode === 0 ? "Built. Reload the page." : "The build failed. Waiting for a change.");
  }
  isBuilding = false;
}

for (const directory of ["src", "www"]) {
  watch(join(root, directory), { recursive: true }, (_, path) => path?.startsWith("generated") || requestBuild());
}
await requestBuild();
await serveDemo();
