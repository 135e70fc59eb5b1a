// Writes dist/: the script with its WebAssembly inside, the page for iframes, types, notices and the Quarto extension.
// With --dev, the core is a debug build that reports its panics.
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { formatNotices } from "./notices.mjs";
import { WASM_TARGET, ensurePackages, ensureRust, ensureWasmBindgen, captureOutput, root, run } from "./tools.mjs";

const isDevelopment = process.argv.includes("--dev");
ensurePackages();
ensureRust();
ensureWasmBindgen();
const { build, transform } = await import("esbuild");
const { gzipAsync } = (await import("@gfx/zopfli")).default;
// Zopfli rethrows every later error, which buries it under a page of minified source.
for (const event of ["uncaughtException", "unhandledRejection"]) process.removeAllListeners(event);

const resolvePath = (path) => join(root, path);
const readText = (path) => readFileSync(resolvePath(path), "utf8");
const writeFile = (path, contents) => writeFileSync(resolvePath(path), contents);

/** Gives the path of the module, as cargo writes it. */
function runCargo() {
  const { target_directory: target } = JSON.parse(
    captureOutput("cargo", ["metadata", "--no-deps", "--format-version=1"]),
  );
  // Cargo skips link-time optimisation if the manifest lists this crate type beside the one that tests need.
  const command = ["rustc", "--locked", "--crate-type=cdylib", "--target", WASM_TARGET];
  const simd = "-Ctarget-feature=+simd128";
  if (isDevelopment) {
    run("cargo", command, { env: { ...process.env, RUSTFLAGS: simd } });
    return join(target, WASM_TARGET, "debug/mle_explorer.wasm");
  }
  // Rebuilding the standard library without panic messages saves a twelfth of the download, and keeps paths out of it.
  const env = { ...process.env, RUSTC_BOOTSTRAP: "1", RUSTFLAGS: `-Zunstable-options -Cpanic=immediate-abort ${simd}` };
  run("cargo", [...command, "--release", "-Zbuild-std=std,panic_abort", "-Zbuild-std-features="], { env });
  return join(target, WASM_TARGET, "release/mle_explorer.wasm");
}

function optimizeModule(inputPath, outputPath) {
  // Code compresses better when similar functions stay adjacent, and when repeated expressions stay repeated.
  const compressible = ["--skip-pass=local-cse", "--reorder-functions-by-name"];
  const passes = ["--low-memory-unused", "--zero-filled-memory", "-Oz", ...compressible, "--strip-debug"];
  run("node", ["node_modules/binaryen/bin/wasm-opt", ...passes, inputPath, "-o", outputPath]);
}

async function compileCore() {
  const naming = ["--out-dir", "www/generated", "--out-name", "core", "--omit-default-module-path"];
  run("wasm-bindgen", [runCargo(), "--target", "web", "--remove-producers-section", ...naming]);
  (isDevelopment ? cpSync : optimizeModule)(
    resolvePath("www/generated/core_bg.wasm"),
    resolvePath("www/generated/core.wasm"),
  );
  const wasm = readFileSync(resolvePath("www/generated/core.wasm"));
  // Base64 of compressed bytes costs 1% on the wire; base64 of plain WebAssembly costs 27%.
  writeFile(
    "www/generated/core.wasm.gz",
    isDevelopment ? gzipSync(wasm) : await gzipAsync(wasm, { numiterations: 10 }),
  );
  // The glue keeps its instance in module variables. As a function, it can serve a second instance after a trap.
  const { code } = await transform(readText("www/generated/core.js"), { format: "iife", globalName: "bindings" });
  writeFile("www/generated/bindings.js", `export function createBindings() {\n${code}\nreturn bindings;\n}\n`);
  const types = 'export type Bindings = typeof import("./core.js");\nexport function createBindings(): Bindings;\n';
  writeFile("www/generated/bindings.d.ts", types);
  // The element must list its attributes before the WebAssembly has loaded, so the core is asked now.
  cpSync(resolvePath("www/generated/core.js"), resolvePath("www/generated/core.mjs"));
  const core = await import(pathToFileURL(resolvePath("www/generated/core.mjs")));
  core.initSync({ module: wasm });
  const formatList = (name, words) => `export const ${name}: string[] = ${JSON.stringify(words)}.split(" ");\n`;
  writeFile(
    "www/generated/names.ts",
    formatList("ATTRIBUTES", core.listAttributeNames()) + formatList("COLORS", core.listColorNames()),
  );
}

async function bundleEntry(entry) {
  const minifiedCss = {
    name: "minified CSS as text",
    setup: (plugin) =>
      plugin.onLoad({ filter: /\.css$/ }, async ({ path }) => {
        const styles = await build({
          entryPoints: [path],
          bundle: true,
          minify: true,
          write: false,
          target: "safari16.4",
        });
        return { contents: styles.outputFiles[0].text, loader: "text" };
      }),
  };
  const { outputFiles } = await build({
    entryPoints: [resolvePath(entry)],
    bundle: true,
    minify: !isDevelopment,
    write: false,
    target: "es2022",
    format: "iife",
    // This build of lit-html also loads where there is no document, as when a server renders a page.
    platform: "neutral",
    conditions: ["node"],
    legalComments: "none",
    loader: { ".gz": "base64", ".html": "text", ".woff2": "binary" },
    plugins: [minifiedCss],
  });
  // Inside an inline script, these would end it, or change how the HTML parser looks for its end.
  return outputFiles[0].text.replaceAll(/<(?=!--|\/?script)/g, "\\x3c");
}

await compileCore();
rmSync(resolvePath("dist"), { recursive: true, force: true });
mkdirSync(resolvePath("dist"));
// The named function lets the widget copy its own source into the offline page.
const script = `/*! MLE Explorer. Licences of bundled code: see THIRD-PARTY-NOTICES.txt */
(function mleExplorerSource(){${await bundleEntry("www/index.ts")}})();\n`;
writeFile("dist/mle-explorer.js", script);
const framed = script + (await bundleEntry("www/platform/frame.ts"));
writeFile(
  "dist/mle-explorer.html",
  readText("www/platform/page.html")
    .replace("{{widget}}", "")
    .replace("{{script}}", () => framed),
);
writeFile(
  "dist/mle-explorer.mjs",
  'import "./mle-explorer.js";\nexport const { fit, repeat } = globalThis.MleExplorer;\n',
);
const results = readText("www/generated/core.d.ts").match(
  /(\/\*\*(?:(?!\*\/)[^])*\*\/\n)?export interface (FitResult|ScoredCandidate|RepeatResult|Coverage) {[^]*?\n}\n/g,
);
writeFile("dist/mle-explorer.d.ts", results.join("\n") + readText("www/public.d.ts").replace(/^import .*\n/m, ""));
writeFile("dist/THIRD-PARTY-NOTICES.txt", formatNotices());
cpSync(resolvePath("hosts/quarto"), resolvePath("dist/quarto/_extensions/mle-explorer"), { recursive: true });
for (const name of ["mle-explorer.js", "THIRD-PARTY-NOTICES.txt"])
  cpSync(resolvePath(`dist/${name}`), resolvePath(`dist/quarto/_extensions/mle-explorer/${name}`));
