// Finds or installs what building and testing need. Tools are kept in a cache folder outside the checkout.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = dirname(dirname(fileURLToPath(import.meta.url)));
export const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "mle-explorer");
export const WASM_TARGET = "wasm32-unknown-unknown";
const RUST = "1.96.0";
const isWindows = process.platform === "win32";

export const run = (command, args, options) =>
  execFileSync(command, args, { cwd: root, stdio: ["ignore", 2, 2], shell: isWindows, ...options });
export const captureOutput = (command, args, options) =>
  run(command, args, { stdio: ["ignore", "pipe", 2], encoding: "utf8", maxBuffer: 1 << 28, ...options });

export const findProgram = (name) =>
  process.env.PATH.split(delimiter)
    .map((directory) => join(directory, name + (isWindows ? ".exe" : "")))
    .find((path) => existsSync(path));

export const prependToPath = (directory) => (process.env.PATH = directory + delimiter + process.env.PATH);

/** Makes a conda-forge environment once, and gives its folder. */
export function ensureCondaEnvironment(name, packages) {
  const directory = join(cache, name);
  if (!existsSync(join(directory, "bin")))
    run("micromamba", ["create", "-yq", "-p", directory, "-c", "conda-forge", ...packages]);
  return directory;
}

/** Installs Debian packages, if this machine allows it without asking. */
export function installSystemPackages(packages) {
  if (!findProgram("apt-get") || process.getuid() !== 0) return false;
  run("apt-get", ["update", "-qq"]);
  run("apt-get", ["install", "-yqq", "--no-install-recommends", ...packages], {
    env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" },
  });
  return true;
}

export function ensurePackages() {
  const installed = join(root, "node_modules/.package-lock.json");
  const lock = join(root, "package-lock.json");
  if (existsSync(installed) && (!existsSync(lock) || statSync(installed).mtimeMs >= statSync(lock).mtimeMs)) return;
  // Scripts are skipped because `prepare` is this very build.
  run("npm", ["ci", "--include=dev", "--ignore-scripts"]);
}

/** The build uses unstable options, so it takes one exact Rust: from conda-forge if it can, else from rustup. */
export function ensureRust() {
  if (findProgram("micromamba")) {
    const packages = ["rust", "rust-src", `rust-std-${WASM_TARGET}`].map((name) => `${name}=${RUST}`);
    prependToPath(join(ensureCondaEnvironment(`rust-${RUST}`, packages), "bin"));
  } else if (findProgram("rustup")) {
    const parts = ["--profile=minimal", `--target=${WASM_TARGET}`, "--component=rust-src,clippy,rustfmt"];
    if (!captureOutput("rustup", ["toolchain", "list"]).includes(RUST))
      run("rustup", ["toolchain", "install", RUST, ...parts]);
    else run("rustup", ["component", "add", "--toolchain", RUST, "rust-src", `rust-std-${WASM_TARGET}`]);
    process.env.RUSTUP_TOOLCHAIN = RUST;
  } else {
    throw new Error("Building needs rustup, from https://rustup.rs, or micromamba.");
  }
}

/** The command must be the same version as the crate. */
export function ensureWasmBindgen() {
  const [, version] = readFileSync(join(root, "Cargo.lock"), "utf8").match(/name = "wasm-bindgen"\s+version = "(.+)"/);
  const directory = join(cache, `wasm-bindgen-${version}`);
  if (!existsSync(join(directory, "bin"))) {
    const options = ["--locked", "--debug", "--version", version, "--bin", "wasm-bindgen", "--root", directory];
    run("cargo", ["install", "wasm-bindgen-cli", ...options]);
  }
  prependToPath(join(directory, "bin"));
}

/** Sets CHROMIUM to an installed browser, or else has Playwright fetch its own. */
export function ensureChromium() {
  const findChromium = () => ["chromium", "chromium-browser", "google-chrome"].map(findProgram).find(Boolean);
  if (!process.env.CHROMIUM && !findChromium() && !installSystemPackages(["chromium", "fonts-dejavu-core"])) {
    run("npx", ["playwright-core", "install", "chromium"]);
  }
  process.env.CHROMIUM ??= findChromium() ?? "";
}
