// Just enough of WebDriver to use Firefox and WebKit, since Playwright drives only its own builds of them.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { serveDirectory } from "../../scripts/serve.mjs";
import { ensureCondaEnvironment, findProgram } from "../../scripts/tools.mjs";
import { temporaryDirectory } from "../browser/support.mjs";
import { ensureSystemProgram } from "./support.mjs";

export const ENGINES = {
  Firefox: () => ({
    command: [
      findProgram("geckodriver") ?? join(ensureCondaEnvironment("geckodriver", ["geckodriver"]), "bin/geckodriver"),
    ],
    capabilities: {
      "moz:firefoxOptions": {
        binary: findProgram("firefox") ?? ensureSystemProgram("firefox-esr", ["firefox-esr"]),
        args: ["-headless"],
      },
    },
  }),
  WebKit: () => ({
    command: [
      ensureSystemProgram("xvfb-run", ["xvfb", "xauth"]),
      "--auto-servernum",
      "--server-args=-screen 0 1280x1024x24",
      ensureSystemProgram("WebKitWebDriver", ["webkit2gtk-driver"]),
    ],
    capabilities: {},
  }),
};

async function freePort() {
  const { address, close } = await serveDirectory(temporaryDirectory);
  await once(close(), "close");
  return new URL(address).port;
}

/** A browser that is closed when the test ends. */
export async function drive(test, engine) {
  const { command, capabilities } = ENGINES[engine]();
  const port = await freePort();
  const options = { detached: true, stdio: "ignore", env: { ...process.env, TMPDIR: temporaryDirectory } };
  const driver = spawn(command[0], [...command.slice(1), `--port=${port}`], options);
  const headers = { "content-type": "application/json" };
  let base = `http://127.0.0.1:${port}`;
  const send = async (path, body, method = body ? "POST" : "GET") => {
    const response = await fetch(base + path, { method, headers, ...(body && { body: JSON.stringify(body) }) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${engine}: ${value.error}: ${value.message}`);
    return value;
  };
  // The driver leads its own process group, which also holds the browser and the display.
  test.after(async () => {
    await send("", undefined, "DELETE").catch(() => {});
    process.kill(-driver.pid);
  });
  for (let tries = 0; tries < 300 && !(await send("/status").catch(() => false)); tries++) await pause(100);
  base += `/session/${(await send("/session", { capabilities: { alwaysMatch: capabilities } })).sessionId}`;
  await send("/window/rect", { width: 1200, height: 1000 });

  const evaluate = (script, ...args) => send("/execute/sync", { script: `return (${script})(...arguments)`, args });
  /** A real click, on the element that `find` returns in the page. */
  async function click(find, ...args) {
    const moves = [
      { type: "pointerMove", origin: await evaluate(find, ...args), x: 0, y: 0 },
      { type: "pointerDown", button: 0 },
      { type: "pointerUp", button: 0 },
    ];
    await send("/actions", { actions: [{ type: "pointer", id: "mouse", actions: moves }] });
  }
  return { send, evaluate, click };
}
