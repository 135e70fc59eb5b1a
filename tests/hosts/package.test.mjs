// The package as a user gets it, installed outside the checkout from a tarball and from a git address.
import assert from "node:assert/strict";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { captureOutput, root, run } from "../../scripts/tools.mjs";
import { getControls, temporaryDirectory, visitPage } from "../browser/support.mjs";
import { createProject } from "./support.mjs";

function createTarball() {
  // dist/ has just been built, so `prepare` is left to the git install.
  const name = captureOutput("npm", ["pack", "--ignore-scripts", "--silent", "--pack-destination", temporaryDirectory]);
  return join(temporaryDirectory, name.trim());
}

/** A repository of the working files, so that uncommitted changes are tested too. */
function gitAddress() {
  const cwd = join(temporaryDirectory, "repository");
  const files = captureOutput("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]).split("\0");
  for (const file of files) if (file && existsSync(join(root, file))) cpSync(join(root, file), join(cwd, file));
  const runGit = (...args) =>
    run("git", ["-c", "user.name=Test", "-c", "user.email=test@example.org", ...args], { cwd });
  runGit("init", "-q");
  runGit("add", ".");
  runGit("commit", "-qm", "Copy the working files");
  return `git+${pathToFileURL(cwd)}`;
}

const CONSUMER = {
  "package.json": `{ "private": true, "type": "module" }`,
  "tsconfig.json": JSON.stringify({ compilerOptions: { strict: true, noEmit: true, module: "nodenext", types: [] } }),
  "index.html": `<!doctype html><mle-explorer></mle-explorer><output></output><script src="bundle.js"></script>`,
  "main.ts": `
    import { fit, type Result } from "mle-explorer";
    const show = (result: Result) => (document.querySelector("output")!.value = String(result.estimate?.p));
    fit({ model: "bernoulli", data: "H H H T" }).then(show);
    document.querySelector("mle-explorer")!.addEventListener("mle-change", (event) => event.detail.n.toFixed());
    // @ts-expect-error: data is required, so the types are not \`any\`.
    export const wrong = () => fit({ model: "normal" });`,
};

for (const [name, source] of Object.entries({ tarball: createTarball, git: gitAddress })) {
  test(`a ${name} install has types and notices, and works through a bundler`, async (t) => {
    const cwd = createProject(name, CONSUMER);
    const env = { CARGO_TARGET_DIR: join(root, "target"), ...process.env };
    run("npm", ["install", "--no-audit", "--no-fund", source()], { cwd, env });

    const dist = join(cwd, "node_modules/mle-explorer/dist");
    assert.match(readFileSync(join(dist, "THIRD-PARTY-NOTICES.txt"), "utf8"), /^wasm-bindgen [^]*^lit-html /m);
    assert.ok(existsSync(join(dist, "quarto/_extensions/mle-explorer/mle-explorer.js")));
    run(join(root, "node_modules/.bin/tsc"), [], { cwd });
    await build({ absWorkingDir: cwd, entryPoints: ["main.ts"], bundle: true, minify: true, outfile: "bundle.js" });

    const page = await visitPage(t, pathToFileURL(join(cwd, "index.html")).href);
    assert.equal(await page.locator("output:not(:empty)").innerText(), "0.75");
    for (const host of [page, await visitPage(t, pathToFileURL(join(dist, "mle-explorer.html")).href)]) {
      const { press, waitUntilIdle, sample } = getControls(host);
      await press("Estimate MLE").then(waitUntilIdle);
      assert.equal((await sample()).length, 10);
    }
  });
}
