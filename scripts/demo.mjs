// Serves the demo page on loopback.
import { serveDirectory } from "./serve.mjs";
import { root } from "./tools.mjs";

const isPublic = (path) => /^\/(index\.html|www\/demo\.css|dist\/.*|docs\/.*)$/.test(path);

export async function serveDemo() {
  const port = Number(process.env.PORT ?? 8080);
  const { address } = await serveDirectory(root, { port, isPublic }).catch(() => serveDirectory(root, { isPublic }));
  console.log(`MLE Explorer is at ${address}`);
}
