// Builds, then serves the demo page.
import { serveDemo } from "./demo.mjs";

await import("./build.mjs");
await serveDemo();
