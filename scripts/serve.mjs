// A static file server on loopback, for the demo and the tests.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".png": "image/png",
  ".xml": "text/xml",
};

export async function serveDirectory(directory, { port = 0, isPublic = () => true, headers = {} } = {}) {
  const server = createServer(async (request, response) => {
    // Parsing resolves any "..", and the path is not decoded afterwards, so it cannot leave the folder.
    const path = new URL(`http://localhost${request.url}`).pathname.replace(/\/$/, "/index.html");
    const body = isPublic(path) ? await readFile(join(directory, path)).catch(() => null) : null;
    response.writeHead(body ? 200 : 404, {
      "content-type": TYPES[extname(path)] ?? "text/plain; charset=utf-8",
      ...headers,
    });
    response.end(body ?? "Not found");
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const close = () => (server.closeAllConnections(), server.close());
  return { address: `http://127.0.0.1:${server.address().port}/`, close };
}
