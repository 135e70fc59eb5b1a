// The licence notices of everything that goes into the bundle, each distinct text once.
import { readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { WASM_TARGET, captureOutput, root } from "./tools.mjs";

export function formatNotices() {
  const bundled = captureOutput("cargo", [
    "tree",
    "--target",
    WASM_TARGET,
    "-e",
    "normal,no-proc-macro",
    "--prefix",
    "none",
  ]);
  const { packages } = JSON.parse(
    captureOutput("cargo", ["metadata", "--format-version=1", "--filter-platform", WASM_TARGET]),
  );
  const parts = packages
    .filter(({ name, version, source }) => source && bundled.includes(`\n${name} v${version}`))
    .map((crate) => ({ ...crate, directory: dirname(crate.manifest_path) }));
  const lit = join(root, "node_modules/lit-html");
  parts.push({ ...JSON.parse(readFileSync(join(lit, "package.json"))), directory: lit });
  parts.push({
    name: "Latin Modern Math",
    version: "1.959",
    license: "GUST Font License",
    directory: join(root, "www/fonts"),
  });

  const packagesByText = new Map();
  for (const { name, version, license, authors, directory } of parts) {
    const files = readdirSync(directory).filter((file) => /^(licen[cs]e|copying|copyright|notice)/i.test(file));
    const texts = files.map((file) => readFileSync(join(directory, file), "utf8").trim());
    for (const text of texts.length > 0 ? texts : [`${license} licence. Copyright ${authors.join(", ")}.`]) {
      packagesByText.set(text, [...(packagesByText.get(text) ?? []), `${name} ${version} (${license})`]);
    }
  }
  const sections = [...packagesByText].map(([text, names]) => `${"=".repeat(80)}\n${names.join("\n")}\n\n${text}\n`);
  return `mle-explorer.js bundles the Rust standard library (MIT OR Apache-2.0) and the following.\n\n${sections.join("\n")}`;
}
