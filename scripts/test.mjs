// Builds, then runs the Rust tests and the browser tests; or, given "hosts", the slow tests in real hosts.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { ensureChromium, root, run } from "./tools.mjs";

await import("./build.mjs");
ensureChromium();
const suite = process.argv[2] ?? "browser";
const files = readdirSync(join(root, "tests", suite)).filter((name) => name.endsWith(".test.mjs"));
try {
  if (suite === "browser") run("cargo", ["test", "--locked"]);
  run("node", [
    "--test",
    "--test-concurrency=1",
    "--test-reporter=spec",
    ...files.map((name) => `tests/${suite}/${name}`),
  ]);
} catch {
  // The failures are printed above; a stack trace would only bury them.
  process.exitCode = 1;
}
