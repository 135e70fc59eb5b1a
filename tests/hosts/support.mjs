// What the host tests share: project folders, servers, downloads and programs.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { serveDirectory } from "../../scripts/serve.mjs";
import { findProgram, installSystemPackages, root } from "../../scripts/tools.mjs";
import { temporaryDirectory, measureInk } from "../browser/support.mjs";

export const MODELS = `bernoulli binomial poisson geometric exponential uniform normal laplace cauchy gamma beta weibull
  linear logistic polynomial`.split(/\s+/);

export const readBuiltFile = (name) => readFileSync(join(root, "dist", name));

/** A temporary folder that holds these files. */
export function createProject(name, files) {
  for (const [file, contents] of Object.entries(files)) {
    const path = join(temporaryDirectory, name, file);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, contents);
  }
  return join(temporaryDirectory, name);
}

const servers = [];
after(() => servers.forEach((server) => server.close()));

/** The address at which a folder is served until this file's tests end. */
export async function publishDirectory(path, options) {
  servers.push(await serveDirectory(path, options));
  return servers.at(-1).address;
}

/** The path of a program, from these Debian packages if it is missing. */
export function ensureSystemProgram(name, packages) {
  if (!findProgram(name)) installSystemPackages(packages);
  assert.ok(findProgram(name), `These tests need ${name}. On Debian, install ${packages.join(" and ")}.`);
  return findProgram(name);
}

/** The name and bytes of the file that a button saves. */
export async function download(page, button) {
  const [file] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
}

/** Both plots show a fit, at the size that they have on screen. */
export async function assertDraws({ plot, waitForFrames }) {
  await plot("data").waitFor().then(waitForFrames).then(waitForFrames);
  for (const [name, role] of Object.entries({ likelihood: "estimate", data: "data" })) {
    assert.ok(
      (await measureInk(plot(name), role)).count > 20,
      `The ${name} plot has no ${role} in the theme's colour.`,
    );
  }
}

/** The widget and its plots go from light to dark and back as the host's switch is pressed. */
export async function assertFollowsTheme(widget, toggle) {
  for (const frame of [".frame:not(.dark)", ".frame.dark", ".frame:not(.dark)"]) {
    await widget.element.locator(frame).waitFor();
    await assertDraws(widget);
    await toggle();
  }
}
