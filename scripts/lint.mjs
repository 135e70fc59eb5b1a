// Formatting, lints and types. The build comes first because it generates the types that www/ imports.
import { WASM_TARGET, run } from "./tools.mjs";

await import("./build.mjs");
const denyWarnings = ["--locked", "--", "-D", "warnings"];
run("cargo", ["fmt", "--check"]);
run("cargo", ["fmt", "--check", "--manifest-path", "tests/fuzz/Cargo.toml"]);
run("cargo", ["clippy", "--all-targets", ...denyWarnings]);
run("cargo", ["clippy", "--target", WASM_TARGET, ...denyWarnings]);
run("cargo", ["clippy", "--manifest-path", "tests/fuzz/Cargo.toml", ...denyWarnings.slice(1)]);
run("npx", ["prettier", "--check", "www/**/*.{ts,css}", "scripts", "tests/**/*.mjs"]);
run("npx", ["oxlint", "--deny-warnings", "www", "scripts", "tests"]);
run("npx", ["tsc"]);
